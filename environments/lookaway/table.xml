{# A table in a kitchen, a café or a workshop, by theme. They share no arrangement, so that one cannot pass for another. #}
{% import "furniture.xml" as f %}{% import "figures.xml" as p %}
{% set DARK, WHITE, STEEL = (0.16, 0.16, 0.18), (0.93, 0.92, 0.89), (0.74, 0.75, 0.77) %}

{{ f.daylight((-0.9, -1.5, 2.6), (0, 0.3, 0.8), cutoff=60) }}
<light pos="-0.5 -1.6 2.4" dir="-1 -0.2 -0.7" cutoff="60" exponent="1" diffuse="0.3 0.29 0.27"/>
{% set wall = (surface("tiles", (0.87, 0.87, 0.84), metres=1.0), surface("bricks", (0.64, 0.55, 0.5), metres=1.2), surface("planks", (0.7, 0.67, 0.61), metres=1.8))[theme] %}
{{ f.room((-3, -4.2), (2.6, 1.6), surface(("tiles", "planks", "grit")[theme], (0.62, 0.59, 0.55), metres=2.2), wall) }}
{% call f.place((0, 0, 0)) %}{{ f.table((0.8, 0.66, 0.95)[theme], 0.36, tone=((0.76, 0.68, 0.58), (0.84, 0.8, 0.73), (0.55, 0.5, 0.45))[theme]) }}{% endcall %}
{% call f.place((0, 0.55, 0)) %}{{ f.chair() }}{% endcall %}
{% if theme == 0 %}
  {% call f.place((0, 1.3, 0)) %}{{ f.cabinet(1.9, 0.82, f.QUIET[2], 7, 0.3) }}{% for x in (-1.2, 0.85) %}{% call f.place((x, 0.1, 0.85)) %}{{ f.clutter(0.45, loop.index) }}{% endcall %}{% endfor %}{% endcall %}
  {% call f.place((-0.55, 1.6, 1.3)) %}{{ f.clock(0.15) }}{% endcall %}{% call f.place((1.1, 1.6, 1.3)) %}{{ f.shelf(0.6, 3) }}{% endcall %}
  {% call f.place((-0.66, 0.22, 0.75)) %}{{ f.pot_plant(0.26) }}{% endcall %}
{% elif theme == 1 %}
  {% call f.place((-1.15, 1.6, 1.2)) %}{{ f.window(0.55, 0.45) }}{% endcall %}{{ f.sign((0.75, 1.58, 1.3), 0.36, 0.17, "SOUP OF\nTHE DAY", DARK, WHITE) }}
  {% call f.place((1.6, 1.44, 0)) %}{{ f.bookcase(0.38, 5, 6) }}{% endcall %}{% call f.place((0.8, 1.6, 0.75)) %}{{ f.shelf(0.36, 9) }}{% endcall %}
  {% call f.place((-1.2, 1.0, 0)) %}{{ f.table(0.35, 0.3, 0.6) }}{% call f.place((0, 0, 0.6)) %}{{ f.pot_plant(0.35, 2) }}{% endcall %}{% endcall %}
  {% call f.place((1.0, 0.4, 0), -70) %}{{ f.chair() }}{% endcall %}
{% else %}
  {% for x in (-1.55, -0.75) %}{% call f.place((x, 1.44, 0)) %}{{ f.bookcase(0.38, 5, 10 * loop.index) }}{% endcall %}{% endfor %}
  {% for x, z in ((0.6, 1.3), (1.2, 1.15), (1.75, 1.3)) %}{% call f.place((x, 1.6, z)) %}{{ f.picture(0.2, 0.16, ("print", "landscape")[loop.index % 2], loop.index) }}{% endcall %}{% endfor %}
  {% call f.place((1.3, 1.3, 0)) %}{{ f.cabinet(0.5, 0.6, f.QUIET[4]) }}{% call f.place((0, 0, 0.63)) %}{{ f.clutter(0.45, 4) }}{% endcall %}{% endcall %}
  {% call f.place((0.75, 0.2, 0.75), -15) %}{{ f.block((0, 0, 0.04), (0.1, 0.06, 0.04), f.QUIET[4], 0.008) }}{{ f.sign((0, -0.06, 0.04), 0.07, 0.022, "TOOLS") }}{% endcall %}
{% endif %}
{% call f.place((-3, -1.9, 0), 90) %}{{ p.other_side() }}{% endcall %}

{% set shirt, skin = 'rgba="' ~ v(f.QUIET[(0, 4, 5)[theme]], 1) ~ '"', v(p.SKINS[theme], 1) %}
<body name="worker" mocap="true">
  {{ p.bust(shirt, theme, theme != 1) }}{{ f.block((0, -0.098, 0.2), (0.115, 0.006, 0.18), WHITE, 0.005) }}
  {% for side in (-1, 1) %}
  <geom name="upper arm {{ side }}" type="capsule" size="0.048 0.1" {{ shirt }}/><geom name="forearm {{ side }}" type="capsule" size="0.036 0.1" {{ shirt }}/>
  <geom name="hand {{ side }}" type="ellipsoid" size="0.04 0.05 0.032" rgba="{{ skin }}"/>
  {% endfor %}
</body>

<body name="board" mocap="true">{{ f.block((0, 0, 0.01), (0.26, 0.11, 0.01), (0.5, 0.44, 0.38), 0.008) }}</body>
<body name="tray" mocap="true">{{ f.block((0, 0, 0.005), (0.26, 0.125, 0.005), WHITE, 0.004) }}{% for y in (-0.125, 0.125) %}{{ f.block((0, y, 0.008), (0.264, 0.004, 0.008), STEEL) }}{% endfor %}</body>
<body name="whole" mocap="true"><geom name="whole" type="cylinder" size="0.026 0.1" group="1"/><geom name="tip" type="sphere" size="0.026" group="1"/></body>
<body name="knife" mocap="true"><body euler="0 0 -18">{{ f.block((0, 0, 0.012), (0.002, 0.1, 0.026), STEEL, 0.0015, "glossy") }}{{ f.block((0, 0.14, 0.03), (0.009, 0.055, 0.012), DARK, 0.008) }}</body></body>
{% for number in range(13) %}
<body name="piece {{ number }}" mocap="true"><geom type="cylinder" size="0.026 0.013" group="1"/></body>
<body name="block {{ number }}" mocap="true"><geom size="0.06 0.035 0.0155" group="1"/></body>
{% endfor %}

<body name="jar" mocap="true">
  <geom name="liquid" type="cylinder" size="0.066 0.1" group="1"/><geom name="stream" type="cylinder" size="0.004 0.1" group="1"/>
  <geom type="cylinder" pos="0 0 -0.006" size="0.08 0.006" rgba="{{ v(STEEL, 1) }}" material="glossy"/>
  <geom type="mesh" mesh="{{ lathe(((0.069, 0), (0.069, 0.395))) }}" rgba="0.95 0.97 1 0.14" material="glossy"/>
  <geom type="mesh" mesh="{{ hoop(0.069, 0.003) }}" pos="0 0 0.395" rgba="{{ v(WHITE, 1) }}"/>
  {% for mark in range(1, 13) %}{{ f.block((-0.045, -0.054, 0.031 * mark), (0.007 + 0.005 * (mark % 2 == 0), 0.001, 0.0013), DARK) }}{% endfor %}
</body>
{# The jug's origin is its lip. #}
<body name="jug" mocap="true"><body euler="0 0 -90">
  <geom type="mesh" mesh="{{ lathe(((0, -0.19), (0.06, -0.19), (0.072, -0.13), (0.05, -0.04), (0.058, 0), (0.052, 0), (0.044, -0.04), (0, -0.05))) }}" pos="-0.056 0 0" rgba="{{ v(STEEL, 1) }}" material="glossy"/>
  <geom type="mesh" mesh="{{ hoop(0.042, 0.008) }}" pos="-0.135 0 -0.09" euler="90 0 0" rgba="{{ v(DARK, 1) }}"/>
</body></body>
<body name="plinth" mocap="true">{{ f.block((0, 0, -0.006), (0.11, 0.08, 0.006), DARK, 0.005) }}</body>
<body name="heap" mocap="true">
  {{ f.timber((0, 0, 0.03), (0.15, 0.09, 0.03), f.WALNUT) }}
  {% for number in range(7) %}<body pos="{{ 0.03 * (number - 3) }} {{ 0.04 * (number % 3 - 1) }} {{ 0.062 + 0.008 * (number % 2) }}" euler="{{ 20 * chance('tilt', number) }} 0 {{ 70 * chance('turn', number) - 35 }}">
    {{ f.block((0, 0, 0), (0.05, 0.03, 0.015), ((0.86, 0.07, 0.09), (0.06, 0.66, 0.2), (0.98, 0.85, 0.05))[number % 3]) }}
  </body>{% endfor %}
</body>
