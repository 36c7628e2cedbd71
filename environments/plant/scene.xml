{% import "furniture.xml" as f %}
{% set STEEL, DARK, INK, PALE = (0.7, 0.72, 0.75), (0.2, 0.21, 0.24), (0.05, 0.05, 0.07), (0.96, 0.96, 0.93) %}
{% set SHELL = ((0.76, 0.78, 0.8), (0.6, 0.68, 0.63), (0.84, 0.81, 0.73))[theme] %}
{% set MOTOR = ((0.33, 0.41, 0.48), (0.42, 0.44, 0.47), (0.34, 0.43, 0.39))[theme] %}

{% macro tube(start, end, radius, rgb=STEEL, type="cylinder") %}<geom type="{{ type }}" fromto="{{ v(start, end) }}" size="{{ radius }}" rgba="{{ v(rgb, 1) }}" material="glossy"/>{% endmacro %}
{% macro pipe(points, radius=0.045, rgb=STEEL) %}{% for end in points[1:] %}{{ tube(points[loop.index0], end, radius, rgb, "capsule") }}{% endfor %}{% endmacro %}
{% macro turned(profile, rgb, sides=28, at=(0, 0, 0), euler=(0, 0, 0)) %}<geom type="mesh" mesh="{{ lathe(profile, sides) }}" pos="{{ v(at) }}" euler="{{ v(euler) }}" rgba="{{ v(rgb, 1) }}" material="glossy"/>{% endmacro %}
{% macro drum(rgb) %}{{ turned(((0, 0), (0.28, 0), (0.28, 0.27), (0.295, 0.29), (0.28, 0.31), (0.28, 0.56), (0.295, 0.58), (0.28, 0.6), (0.28, 0.86), (0.26, 0.86), (0.26, 0.84), (0, 0.84)), rgb, 18) }}{% endmacro %}
{% macro panel(text) %}
{{ f.block((0, -0.1, 0), (0.27, 0.1, 0.38), (0.7, 0.71, 0.69), 0.02) }}{{ f.sign((0, -0.2, 0.24), 0.2, 0.06, text) }}
{% for knob in range(6) %}{% set at = (0.14 * (knob % 3 - 1), 0.05 - 0.14 * (knob // 3)) %}{{ tube((at[0], -0.2, at[1]), (at[0], -0.23, at[1]), 0.032, PALE if chance("knob", text, knob) < 0.4 else DARK) }}{% endfor %}
{{ f.block((0, -0.2, -0.26), (0.18, 0.004, 0.04), DARK) }}{{ pipe(((0.1, -0.05, 0.38), (0.1, -0.05, 3)), 0.02, f.QUIET[4]) }}
{% endmacro %}

{{ f.daylight((-2.2, -5, 4.6), (-0.6, -0.5, 1), 0.42, 70) }}
{% set walls = (surface("bricks", (0.62, 0.52, 0.46), metres=2), surface("bricks", (0.82, 0.82, 0.79), metres=3.4), surface("tiles", (0.58, 0.6, 0.62), metres=4.5)) %}
{{ f.room((-6, -10), (4, 0.45), surface("grit", (0.55, 0.55, 0.54), metres=2.5, strength=0.04), walls[theme], 5) }}

{# The wall behind the tanks. #}
{% for z, radius, rgb in ((2.72, 0.06, f.QUIET[3]), (2.92, 0.04, f.QUIET[0])) %}
{{ tube((-4, 0.3, z), (4, 0.3, z), radius, rgb) }}
{% for x in range(-2, 3) %}{% set x = 1.25 * x + chance("flange", x, z) - 0.5 %}{{ tube((x - 0.025, 0.3, z), (x + 0.025, 0.3, z), radius * 1.6, DARK) }}{% endfor %}
{% endfor %}
{% call f.place((2.45, 0.45, 1.45)) %}{{ panel("MCC " ~ (theme + 3)) }}{% endcall %}
{{ f.sign((-2.63, 0.44, 2.3), 0.3, 0.17, "PROCESS\nWATER") }}{{ f.sign((-2.63, 0.44, 1.92), 0.26, 0.15, "HARD HAT\nAREA", f.QUIET[4], PALE) }}
{% call f.place((-2.62, 0.1, 0)) %}{{ drum(MOTOR) }}{% endcall %}
{{ f.timber((2.72, 0.2, 0.22), (0.26, 0.2, 0.22)) }}{{ f.sign((2.68, 0, 0.24), 0.18, 0.06, "SPARES") }}
{{ f.block((-0.05, 0, 0.02), (1.7, 0.42, 0.02), (0.34, 0.35, 0.37)) }}

{# The side of the hall. #}
{% call f.place((-6, -7.35, 0), 90) %}
  {{ f.face((0.9, -0.02, 1.25), 1.1, 1.25, surface("planks", (0.6, 0.62, 0.65))) }}{{ f.sign((0.9, -0.03, 2.7), 0.6, 0.12, "LOADING BAY") }}
  {% for x in (-0.25, 2.05) %}{{ f.block((x, -0.05, 1.27), (0.06, 0.05, 1.27), DARK) }}{% endfor %}
  {% call f.place((-1.55, 0, 2)) %}{{ f.window(0.7, 0.45) }}{% endcall %}
  {% for x in range(3) %}{% call f.place((-2.1 + 0.63 * x, -0.45, 0.1)) %}{{ drum(f.QUIET[(x + theme) % 5]) }}{% endcall %}{% endfor %}
  {{ f.timber((-1.47, -0.45, 0.05), (1, 0.35, 0.05)) }}
  {% call f.place((2.5, 0, 1.5)) %}{{ panel("DOOR") }}{% endcall %}
{% endcall %}

{# Tanks. Marks are 0.21 m apart from 0.42 m up, and a dial's figures are 54 degrees apart. #}
{% for tank, x in (("A", -1.3), ("B", 0), ("C", 1.3)) %}
<geom name="water {{ tank }}" size="0.1 0.1 0.1" rgba="0 0 0 0" material="glossy"/>
<body name="needle {{ tank }}" mocap="true">
  <geom type="mesh" mesh="{{ lathe(((0, 0.05), (0.042, 0.05), (0.042, 0.17), (0.002, 0.255)), 4) }}" pos="0 0.012 0" group="1"/>
  {{ tube((0, 0, 0), (0, -0.04, 0), 0.062, DARK) }}
</body>
{% call f.place((x, 0, 0)) %}
  {{ turned(((0, 0.16), (0.18, 0.19), (0.28, 0.26), (0.3, 0.32), (0.3, 0.36), (0.3, 1.56), (0.3, 1.6), (0.27, 1.67), (0.16, 1.73), (0, 1.75)), SHELL) }}
  {% for z in (0.34, 1.58) %}{{ tube((0, 0, z - 0.012), (0, 0, z + 0.012), 0.312, np.multiply(SHELL, 0.75)) }}{% endfor %}
  {% for leg in (-0.23, 0.23) %}{{ tube((leg, -0.14, 0), (leg, -0.14, 0.32), 0.03, DARK) }}{% endfor %}
  {{ f.block((-0.08, -0.27, 0.98), (0.137, 0.055, 0.585), DARK) }}{{ f.block((-0.08, -0.326, 0.98), (0.115, 0.002, 0.56), (0.84, 0.87, 0.88), 0, "glossy") }}
  {{ f.block((0.135, -0.27, 0.98), (0.078, 0.055, 0.585), PALE) }}
  {% for mark in range(6) %}{% set z, angle = 0.42 + 0.21 * mark, np.radians(54 * (mark - 2.5)) %}
  {{ f.block((0.04, -0.348, z), (0.05, 0.001, 0.007), INK) }}{{ f.sign((0.15, -0.3234, z + 0.02 * (mark == 0)), 0.05, 0.052, mark ~ "", PALE) }}
  {{ f.sign((0.295 * np.sin(angle), -0.2964, 2.14 + 0.295 * np.cos(angle)), 0.04, 0.052, mark ~ "", PALE) }}
  {% endfor %}
  {{ f.sign((0, -0.32, 0.29), 0.2, 0.06, "TANK " ~ tank, DARK, PALE) }}
  {{ pipe(((0, 0, 1.7), (0, -0.2, 1.85)), 0.035) }}
  {{ turned(((0, 0), (0.39, 0), (0.39, 0.11), (0.365, 0.11), (0.36, 0.09)), DARK, 40, (0, -0.205, 2.14), (90, 0, 0)) }}
  <geom type="mesh" mesh="{{ lathe(((0, 0), (0.365, 0), (0.365, 0.001), (0.365, 0.002), (0, 0.002)), 40) }}" pos="0 -0.296 2.14" euler="90 0 0" rgba="0.56 0.56 0.545 1" material="glowing"/>
  {{ f.sign((0, -0.2964, 1.875), 0.12, 0.034, "LEVEL " ~ tank, PALE) }}
{% endcall %}
{% endfor %}

{# Pumps, each with its lamp. #}
{% for pump, x in (("P1", -0.65), ("P2", 0.65)) %}{% call f.place((x, 0, 0)) %}
  {{ pipe(((-0.6, 0, 0.15), (-0.42, -0.24, 0.15), (-0.19, -0.24, 0.19), (-0.19, -0.24, 1.52), (0.2, -0.24, 1.52), (0.42, -0.1, 1.52))) }}
  {{ tube((-0.25, -0.24, 0.2), (-0.12, -0.24, 0.2), 0.15, MOTOR) }}{{ tube((-0.12, -0.24, 0.2), (0, -0.24, 0.2), 0.05, DARK) }}
  {{ f.block((0.13, -0.24, 0.2), (0.17, 0.11, 0.115), MOTOR, 0.05, "glossy") }}{{ f.block((0.02, -0.24, 0.065), (0.3, 0.13, 0.025), DARK) }}
  {% for fin in range(4) %}{{ f.block((0.12, -0.35, 0.14 + 0.04 * fin), (0.11, 0.008, 0.006), np.multiply(MOTOR, 0.55)) }}{% endfor %}
  {{ tube((0.1, -0.24, 0.3), (0.1, -0.24, 0.5), 0.018, DARK) }}{{ f.block((0.1, -0.26, 0.65), (0.135, 0.05, 0.205), (0.74, 0.75, 0.74), 0.015) }}
  {{ tube((0.1, -0.3, 0.72), (0.1, -0.32, 0.72), 0.115, DARK) }}{{ f.sign((0.1, -0.312, 0.53), 0.095, 0.06, pump) }}
  <geom name="lamp {{ pump }}" type="ellipsoid" pos="0.1 -0.32 0.72" size="0.098 0.04 0.098" rgba="0.13 0.15 0.14 1" material="glossy"/>
{% endcall %}{% endfor %}

{# Valves. #}
{{ pipe(((-1.98, 0.3, 2.72), (-1.98, -0.24, 2.72), (-1.98, -0.24, 0.55), (-1.5, -0.1, 0.55))) }}
{{ pipe(((1.5, -0.1, 0.42), (1.8, -0.24, 0.42), (1.8, -0.24, -0.1))) }}{{ f.block((1.85, -0.24, 0.004), (0.15, 0.15, 0.004), DARK) }}
{% for valve, x, z, label in (("inlet", -1.98, 1.05, (0, 1.55)), ("V1", -0.84, 1.05, (0.29, 1.29)), ("V2", 0.46, 1.05, (0.29, 1.29)), ("drain", 1.8, 0.27, (0.1, 0.74))) %}
{{ tube((x, -0.24, z - 0.04), (x, -0.24, z + 0.04), 0.075, f.QUIET[1], "capsule") }}
{% for side in (-1, 1) %}{{ tube((x, -0.24, z + side * 0.1), (x, -0.24, z + side * 0.125), 0.085, DARK) }}{% endfor %}
{{ f.sign((x + label[0], -0.3, label[1]), 0.095 if valve[0] == "V" else 0.19, 0.062, valve | upper) }}
{% if valve != "inlet" %}{{ tube((x + label[0], -0.28, label[1]), (x + label[0], -0.28, 1.52) if valve[0] == "V" else (1.55, -0.15, label[1]), 0.008, DARK) }}{% endif %}
<body name="lever {{ valve }}" mocap="true">
  <geom type="mesh" mesh="{{ rounded((0.045, 0.02, 0.135), 0.018) }}" pos="0 -0.01 0.19" group="1"/>
  {{ f.block((0, 0, 0.03), (0.025, 0.008, 0.05), STEEL) }}{{ tube((0, 0.05, 0), (0, -0.03, 0), 0.04, DARK) }}
</body>
{% endfor %}
