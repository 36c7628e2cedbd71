{% import "furniture.xml" as f %}
{% set GRASS, WATER = ((0.47, 0.53, 0.37), (0.52, 0.54, 0.4), (0.43, 0.5, 0.39))[theme], ((0.4, 0.49, 0.52), (0.38, 0.46, 0.46), (0.44, 0.5, 0.56))[theme] %}

{{ f.daylight((-2.5, -2.5, 6), (0, 0, 0), 0.5, 32) }}
<light type="directional" dir="0.7 -0.3 -0.6" diffuse="0.15 0.15 0.14"/>
<geom group="2" pos="0 0.22 -0.005" size="1.52 0.84 0.005" material="{{ surface('mottled', WATER, gloss=0.5, strength=0.03) }}"/>
<geom type="plane" group="2" pos="0 0 -0.012" size="16 16 1" material="{{ surface('grit', GRASS, metres=1.6, strength=0.1) }}"/>
<geom pos="0 -0.93 0.02" size="1.66 0.3 0.035" material="{{ surface('tiles', (0.74, 0.71, 0.66), metres=1.25, count=4) }}"/>

{% macro stone(x, y, seed, size=1) %}
{% set grey = 0.42 + 0.36 * chance("grey", seed) %}
<geom type="ellipsoid" pos="{{ x + 0.06 * chance('x', seed) - 0.03 }} {{ y + 0.06 * chance('y', seed) - 0.03 }} 0" euler="0 0 {{ 180 * chance('turn', seed) }}"
  size="{{ v(size * (0.11 + 0.05 * chance('long', seed)), size * 0.1, size * (0.05 + 0.04 * chance('high', seed))) }}" rgba="{{ v(grey, grey * 0.98, grey * 0.93, 1) }}"/>
{% endmacro %}
{% for index in range(16) %}{{ stone(-1.56 + index * 0.208, 1.13, index) }}{% endfor %}
{% for index in range(8) %}{{ stone(-1.6, -0.5 + index * 0.205, index + 20) }}{{ stone(1.6, -0.5 + index * 0.205, index + 40) }}{% endfor %}
{% for x, y in ((-2.05, 1.3), (2.1, 1.45), (-0.7, 1.55), (2.0, -0.1)) %}{% call f.place((x, y, -0.17 * (loop.index % 2))) %}{{ f.pot_plant(0.65, loop.index) }}{% endcall %}{% endfor %}
{% for index in range(9) %}{{ stone(-2.4 + 4.8 * chance("strewn", index), 1.45 + 0.5 * chance("far", index), index + 60, 0.5 + chance("big", index)) }}{% endfor %}
{% for x, y in ((-1.95, -0.2), (-2.0, 0.45), (1.95, 0.7), (-1.85, -0.8)) %}<geom type="cylinder" pos="{{ x }} {{ y }} 0" size="0.17 0.02" material="{{ surface('wood', f.OAK) }}"/>{% endfor %}
{% call f.place((0.8, 1.5, 0), -8) %}{{ f.timber((0, 0.02, 0.1), (0.02, 0.012, 0.1)) }}<body pos="0 0 0.22" euler="-45 0 0">{{ f.sign((0, 0, 0), 0.3, 0.1, "WILDLIFE POND") }}</body>{% endcall %}

{# The rest of the garden. #}
{% call f.place((8, -6, 0), -115) %}
  {{ f.face((0, 3, 3), 10, 3.2, surface("landscape", (0.5, 0.6, 0.46), glow=0.35)) }}
  {% for index in range(24) %}{{ f.timber((-6 + index * 0.5, 0, 0.6), (0.22, 0.02, 0.6)) }}{% endfor %}
  {% call f.place((0.5, -2.6, 0)) %}{{ f.table(0.7, 0.45) }}{% endcall %}
  {% for x, turn in ((-0.5, 90), (1.5, -90)) %}{% call f.place((x, -2.6, 0), turn) %}{{ f.chair() }}{% endcall %}{% endfor %}
  {% call f.place((-2.2, -1, 0)) %}{{ f.pot_plant(1.4, 7) }}{% endcall %}
{% endcall %}

{% macro part(at, size, turn=0, tilt=0) %}<body euler="0 0 {{ turn }}"><geom type="ellipsoid" pos="{{ v(at) }}" size="{{ v(size) }}" euler="0 {{ tilt }} 0" group="1" material="glossy"/></body>{% endmacro %}
{% macro eyes(x, y, z, size=0.007) %}{% for side in (-1, 1) %}<geom type="sphere" pos="{{ x }} {{ side * y }} {{ z }}" size="{{ size }}" rgba="0.05 0.05 0.05 1"/>{% endfor %}{% endmacro %}
{% for index in range(6) %}
<body name="fish {{ index }}" mocap="true">
  {{ part((0.025, 0, 0.005), (0.115, 0.052, 0.035)) }}{{ eyes(0.105, 0.025, 0.022) }}
  {% for side in (-1, 1) %}<body pos="-0.075 0 0.008">{{ part((-0.035, 0, 0), (0.05, 0.024, 0.008), side * 32) }}</body><body pos="0.05 0 0.005">{{ part((-0.05, 0, 0), (0.035, 0.016, 0.006), side * 60) }}</body>{% endfor %}
</body>
<body name="ducklings {{ index }}" mocap="true">
  {{ part((-0.01, 0, 0.025), (0.092, 0.062, 0.052)) }}{{ part((0.055, 0, 0.095), (0.045, 0.043, 0.043)) }}{{ part((-0.09, 0, 0.05), (0.035, 0.025, 0.015), 0, 35) }}
  <geom type="ellipsoid" pos="0.105 0 0.088" size="0.028 0.02 0.008" rgba="0.85 0.58 0.36 1"/>{{ eyes(0.078, 0.029, 0.113) }}
</body>
<body name="lilies {{ index }}" mocap="true">
  <geom type="cylinder" pos="0.015 0.015 0.002" size="0.13 0.004" rgba="0.35 0.44 0.31 1"/>
  {% for petal in range(7) %}{{ part((0.05, 0, 0.035), (0.055, 0.03, 0.012), petal * 51.4, -22) }}{% endfor %}
  <geom type="sphere" pos="0 0 0.03" size="0.015" rgba="0.95 0.92 0.85 1"/>
</body>
<body name="dragonflies {{ index }}" mocap="true">
  {{ part((-0.045, 0, 0.06), (0.095, 0.02, 0.018)) }}{{ part((0.065, 0, 0.06), (0.026, 0.03, 0.022)) }}
  {% for turn in (72, 112, -72, -112) %}<body pos="0.02 0 0.068">{{ part((0.058, 0, 0), (0.065, 0.025, 0.005), turn) }}</body>{% endfor %}
</body>
{% endfor %}
{% for index in (0, 1, 2, 3, "extra") %}
<body name="frogs {{ index }}" mocap="true">
  {{ part((0, 0, 0.03), (0.082, 0.058, 0.04), 0, -18) }}{{ eyes(0.068, 0.032, 0.083, 0.009) }}
  {% for side in (-1, 1) %}{{ part((0.058, side * 0.03, 0.072), (0.02, 0.018, 0.018)) }}{{ part((-0.03, side * 0.062, 0.018), (0.056, 0.026, 0.026)) }}{{ part((0.058, side * 0.055, 0.008), (0.034, 0.02, 0.012)) }}{% endfor %}
</body>
{% endfor %}
