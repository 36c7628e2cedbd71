{% import "furniture.xml" as f %}
{% set GLASS, EDGE, INK, STEEL = (0.8, 0.88, 0.92, 0.13), (0.62, 0.72, 0.76, 0.75), (0.05, 0.05, 0.07), (0.66, 0.68, 0.71, 1) %}
{% set TOP = ((0.3, 0.31, 0.33), (0.56, 0.47, 0.39), (0.5, 0.52, 0.54))[theme] %}

{% macro turned(profile, rgba, sides=20, at=(0, 0, 0)) %}<geom type="mesh" mesh="{{ lathe(profile, sides) }}" pos="{{ v(at) }}" rgba="{{ v(rgba) }}" material="glossy"/>{% endmacro %}
{% macro bottle(radius, height, rgba, text) %}
{{ turned(((0, 0), (radius, 0), (radius, 0.004), (radius, height * 0.62), (radius * 0.85, height * 0.72), (radius * 0.4, height * 0.82), (radius * 0.4, height), (0, height)), rgba, 16) }}
{{ f.sign((0, -radius, height * 0.33), radius * 0.72, height * 0.17, text) }}
{% endmacro %}
{% macro reagents(names, apart, seed) %}
{% for name in names %}{% set height = 0.085 + 0.03 * chance("bottle", seed, name) %}
{% call f.place((apart * (loop.index0 - (names | length - 1) / 2) + 0.02 * chance("place", seed, name), 0, 0), 24 * chance("turn", name) - 12) %}
  {{ bottle(0.031, height, ((0.36, 0.25, 0.18, 1), (0.9, 0.9, 0.87, 1), (0.55, 0.62, 0.64, 1))[(loop.index + theme) % 3], name) }}
  <geom type="cylinder" pos="0 0 {{ height }}" size="0.016 0.009" rgba="0.13 0.13 0.15 1"/>
{% endcall %}
{% endfor %}
{% endmacro %}
{% macro flask(size) %}{{ turned(((0, 0), (size * 0.36, 0), (size * 0.38, size * 0.06), (size * 0.12, size * 0.72), (size * 0.12, size * 0.96), (size * 0.15, size)), (0.66, 0.76, 0.8, 0.5), 16) }}{% endmacro %}

{{ f.daylight((-0.7, -1.3, 2.5), (0.3, 0, 0.9), 0.4) }}
{{ f.room((-1.6, -3.6), (3.6, 0.26), surface("tiles", (0.62, 0.62, 0.6), metres=2.4), surface("mottled", ((0.85, 0.85, 0.82), (0.8, 0.82, 0.78), (0.78, 0.81, 0.84))[theme], metres=1.5)) }}

{# The bench, with tiles, sockets and a shelf of reagents behind it. #}
{{ f.block((0, 0, 0.43), (1.2, 0.25, 0.43), (0.78, 0.78, 0.75)) }}
<geom pos="0 -0.03 0.88" size="1.25 0.29 0.02" material="{{ surface('wood' if theme == 1 else 'grit', TOP, metres=0.6, gloss=0.3) }}"/>
{{ f.face((0, 0.255, 1.07), 1.2, 0.17, surface("tiles", ((0.84, 0.84, 0.82), (0.83, 0.81, 0.76), (0.77, 0.81, 0.82))[theme], metres=0.55, gloss=0.3)) }}
{{ f.block((0, 0.245, 0.91), (1.2, 0.01, 0.012), TOP) }}
{% call f.place((0, 0.2, 1.255)) %}
  {{ f.timber((0, 0, -0.008), (0.9, 0.06, 0.008)) }}
  {{ reagents((("HCl", "NaOH", "NaCl", "KNO3", "EDTA", "KCl", "MgO", "Urea", "CaCl2", "KI") * 2)[theme * 3:theme * 3 + 10], 0.122, 0) }}
{% endcall %}
{% for x, text in ((-0.41, "BENCH " ~ (theme + 2)), (0.5, "WEAR EYE\nPROTECTION")) %}{{ f.sign((x, 0.25, 1.17), 0.062 if x > 0 else 0.04, 0.034 if x > 0 else 0.018, text) }}{% endfor %}
{% for x in (-0.205, 0.205) %}{% call f.place((x, 0.25, 0.99)) %}
  {{ f.block((0, 0, 0), (0.03, 0.006, 0.03), (0.7, 0.71, 0.72), 0.005) }}
  {% for pin in (-0.009, 0.009) %}<geom type="cylinder" euler="90 0 0" pos="{{ pin }} 0 0" size="0.004 0.0075" rgba="0.1 0.1 0.1 1"/>{% endfor %}
{% endcall %}{% endfor %}
{% call f.place((0.55, 0.17, 0.9)) %}{{ flask(0.15) }}{% endcall %}
{% call f.place((-0.555, 0.17, 0.9)) %}
  {% for z in (0.004, 0.06) %}{{ f.timber((0, 0, z), (0.06, 0.02, 0.004)) }}{% endfor %}
  {% for x in (-0.056, 0.056) %}{{ f.timber((x, 0, 0.03), (0.004, 0.02, 0.03)) }}{% endfor %}
  {% for x in (-0.036, -0.012, 0.012, 0.036) %}<geom type="cylinder" pos="{{ x }} 0 0.06" size="0.008 0.052" rgba="{{ v(EDGE) }}" material="glossy"/>{% endfor %}
{% endcall %}

{# The far side of the laboratory, with a fume cupboard. #}
{% call f.place((3.3, -1.78, 0), -90) %}
  {{ f.cabinet(1.6, 0.87, f.QUIET[(0, 3, 2)[theme]], 6, 0.3) }}
  {% call f.place((-0.75, 0, 0.9)) %}
    {{ f.block((0, 0.25, 0.45), (0.55, 0.02, 0.45), (0.6, 0.63, 0.66)) }}{{ f.block((0, 0, 0.95), (0.58, 0.3, 0.12), (0.92, 0.92, 0.9), 0.02) }}
    {% for x in (-0.55, 0.55) %}{{ f.block((x, 0, 0.42), (0.03, 0.29, 0.42), (0.92, 0.92, 0.9)) }}{% endfor %}
    <geom pos="0 -0.28 0.6" size="0.52 0.003 0.24" rgba="0.8 0.9 0.95 0.3" material="glossy"/>{{ f.block((0, -0.28, 0.36), (0.52, 0.012, 0.015), STEEL[:3]) }}
    {{ f.sign((0, -0.3, 0.95), 0.3, 0.055, "FUME CUPBOARD") }}
    {% for x, size in ((-0.25, 0.26), (0.05, 0.18), (0.3, 0.3)) %}{% call f.place((x, -0.05, 0)) %}{{ turned(((0, 0), (size * 0.3, 0), (size * 0.3, size * 0.6), (size * 0.1, size * 0.8), (size * 0.1, size), (0, size)), (0.36, 0.25, 0.18, 1), 12) }}{% endcall %}{% endfor %}
  {% endcall %}
  {% call f.place((0.55, 0.3, 1.55)) %}{{ f.window(0.45, 0.42) }}{% endcall %}
  {% call f.place((1.45, 0.3, 1.4)) %}{{ f.shelf(0.3, 3) }}{% endcall %}
  {% call f.place((1.4, 0.3, 1.95)) %}{{ f.clock() }}{% endcall %}
  {% for x, size in ((0.2, 0.24), (0.45, 0.17)) %}{% call f.place((x, -0.1, 0.9)) %}{{ flask(size) }}{% endcall %}{% endfor %}
  {{ f.block((1, -0.05, 0.94), (0.14, 0.14, 0.04), (0.9, 0.9, 0.88), 0.015) }}<geom type="cylinder" pos="1 -0.05 0.99" size="0.09 0.008" rgba="{{ v(STEEL) }}"/>
{% endcall %}

{# Marks are 38 mm apart, from 16 mm above the bench. #}
{% for name in "ABCD" %}
{% call f.place((0.17 * (loop.index0 - 1.5) * 0.86, -0.165, 0.9)) %}{{ f.block((0, 0.008, 0.014), (0.022, 0.008, 0.014), (0.9, 0.9, 0.87)) }}{{ f.sign((0, 0, 0.015), 0.021, 0.015, name) }}{% endcall %}
<body name="{{ name }}" mocap="true">
  {{ turned(((0, 0), (0.062, 0), (0.062, 0.008), (0.043, 0.012), (0.041, 0.016), (0, 0.016)), (0.74, 0.8, 0.83, 1), 6) }}
  <geom name="liquid {{ name }}" type="cylinder" size="0.038 0.1" rgba="0 0 0 0"/>
  <geom name="surface {{ name }}" type="cylinder" size="0.038 0.0004" rgba="0 0 0 0"/>
  {{ turned(((0.041, 0.016), (0.041, 0.02), (0.041, 0.268), (0.041, 0.272), (0.045, 0.28)), GLASS, 24) }}
  <geom type="mesh" mesh="{{ hoop(0.044, 0.002) }}" pos="0 0 0.28" rgba="{{ v(EDGE) }}" material="glossy"/>
  {% for x in (-0.0405, 0.0405) %}<geom type="cylinder" pos="{{ x }} 0 0.146" size="0.0016 0.13" rgba="0.42 0.5 0.55 0.8"/>{% endfor %}
  <geom pos="-0.029 -0.03 0.146" size="0.0016 0.0005 0.12" rgba="1 1 1 0.4" material="glowing"/>
  {% for mark in range(1, 7) %}{% set z = 0.016 + 0.038 * mark %}
  {{ f.block((-0.008, -0.04, z), (0.016, 0.0005, 0.0011), INK) }}{{ f.block((0, -0.04, z - 0.019), (0.007, 0.0005, 0.0007), INK) }}
  {{ f.sign((0.022, -0.039, z), 0.0135, 0.009, mark * 10 ~ "") }}
  {% endfor %}
  {{ f.sign((0.022, -0.039, 0.264), 0.0135, 0.007, "mL") }}
</body>
{% endfor %}

<body name="water" mocap="true">{{ bottle(0.043, 0.19, (0.84, 0.88, 0.9, 1), "WATER") }}</body>
<body name="stand" mocap="true">
  {{ f.block((0, -0.01, 0.007), (0.06, 0.05, 0.007), (0.14, 0.15, 0.17), 0.004) }}
  <geom type="cylinder" pos="0 0 0.4" size="0.005 0.4" rgba="{{ v(STEEL) }}" material="glossy"/>
</body>
<body name="burette" mocap="true">
  {{ turned(((0, 0), (0.002, 0), (0.005, 0.04), (0.005, 0.07), (0.013, 0.085), (0.013, 0.09), (0.013, 0.5), (0, 0.5)), (0.72, 0.82, 0.87, 0.85), 12) }}
  <geom type="cylinder" pos="0 0 0.055" euler="0 90 0" size="0.007 0.019" rgba="0.95 0.95 0.93 1"/>{{ f.block((0.022, 0, 0.055), (0.004, 0.004, 0.018), (0.15, 0.15, 0.17), 0.003) }}
  {% for mark in range(16) %}{{ f.block((-0.002, -0.013, 0.1 + 0.0125 * mark), (0.005 if mark % 4 else 0.009, 0.0005, 0.0007), INK) }}{% endfor %}
  {{ f.block((0, 0.062, 0.21), (0.018, 0.078, 0.007), (0.25, 0.26, 0.29), 0.004) }}
</body>
<body name="stream" mocap="true"><geom name="stream" type="cylinder" size="0.003 0.1"/></body>
<body name="hand" mocap="true">
  <geom type="ellipsoid" pos="0.045 -0.04 0" size="0.028 0.05 0.04" rgba="0.93 0.92 0.86 1"/>
  {% for z in (-0.024, -0.004, 0.016) %}<geom type="capsule" fromto="0.045 -0.05 {{ z }} -0.015 -0.048 {{ z }}" size="0.0095" rgba="0.93 0.92 0.86 1"/>{% endfor %}
  <geom name="sleeve" type="capsule" size="0.038 0.1" rgba="0.96 0.96 0.98 1"/>
</body>
