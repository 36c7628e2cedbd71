{# What both views are built of. #}
{% import "furniture.xml" as f %}
{% set WHITE, DARK, STEEL = (0.93, 0.93, 0.9), (0.09, 0.09, 0.1), (0.5, 0.52, 0.54) %}
{% set WALLS = ((0.68, 0.58, 0.52), (0.86, 0.82, 0.73), (0.68, 0.7, 0.72), (0.78, 0.69, 0.6)) %}
{% set LEAVES = ((0.39, 0.47, 0.31), (0.5, 0.46, 0.36), (0.37, 0.44, 0.33))[theme] %}
{% set GRASS = ((0.48, 0.57, 0.37), (0.55, 0.56, 0.41), (0.45, 0.54, 0.4))[theme] %}
{% set ASPHALT = ((0.38, 0.38, 0.39), (0.45, 0.44, 0.43), (0.33, 0.34, 0.36))[theme] %}
{% set PAVING = ((0.74, 0.73, 0.7), (0.76, 0.69, 0.63), (0.68, 0.69, 0.7))[theme] %}

{% macro ground(at, half, material, grid=8) %}<geom type="plane" group="2" pos="{{ v(at) }}" size="{{ v(half, grid) }}" material="{{ material }}"/>{% endmacro %}

{% macro marking(x, y, across, along) %}<geom type="plane" pos="{{ x }} {{ y }} 0.03" size="{{ across }} {{ along }} 100" rgba="{{ v(WHITE, 1) }}"/>{% endmacro %}

{% macro pole(x, y, height, radius=0.11) %}<geom type="cylinder" fromto="{{ x }} {{ y }} 0 {{ x }} {{ y }} {{ height }}" size="{{ radius }}" rgba="{{ v(STEEL, 1) }}"/>{% endmacro %}

{% macro tree(x, y, size=1.6) %}
{{ f.block((x, y, size * 0.7), (0.14, 0.14, size * 0.7), (0.36, 0.3, 0.26)) }}
{% for part in range(3) %}{% set turn = part * 2.1 + 6 * chance("tree", x) %}
<geom type="sphere" pos="{{ v(x + size * 0.4 * np.cos(turn), y + size * 0.4 * np.sin(turn), size * (1.7 + 0.2 * part)) }}" size="{{ size * 0.72 }}" material="{{ surface('grit', LEAVES, solid=true, strength=0.22) }}"/>
{% endfor %}
{% endmacro %}

{# `sides` are those with windows, as turns from the one that faces -y. Where the sun shines only on those, the core
   needs no shadow of its own, and can be in the backdrop (group 2). #}
{% macro building(x, y, half, height, seed, sides=(0,), core_group=0) %}{% set tone = WALLS[(seed + theme) % 4] %}
{% call f.place((x, y, height / 2)) %}
  <geom size="{{ v(half - 0.03, half - 0.03, height / 2) }}" rgba="{{ v(tone, 1) }}" group="{{ core_group }}"/>
  <geom pos="0 0 {{ height / 2 }}" size="{{ half + 0.25 }} {{ half + 0.25 }} 0.2" material="{{ surface('tiles', (0.46, 0.44, 0.43), metres=7) }}"/>
  {% for turn in sides %}{% call f.place((0, 0, 0), turn) %}{{ f.face((0, -half, 0), half, height / 2, surface("facade", tone, metres=9)) }}{% endcall %}{% endfor %}
{% endcall %}
{% endmacro %}

{# It faces +x. #}
{% macro car(name, is_estate) %}{% set middle, cabin = (-0.45, 1.35) if is_estate else (-0.2, 1.05) %}
<body name="{{ name }}" mocap="true">
  <geom type="mesh" mesh="{{ rounded((2.1, 0.9, 0.37), 0.24) }}" pos="0 0 0.63" group="1" material="glossy"/>
  {{ f.block((middle, 0, 1.08), (cabin + 0.1, 0.8, 0.37), (0.14, 0.16, 0.18), 0.33, "glossy") }}
  <geom type="mesh" mesh="{{ rounded((cabin - 0.2, 0.66, 0.05), 0.045) }}" pos="{{ middle }} 0 1.43" group="1" material="glossy"/>
  <geom pos="{{ middle }} 0 1.17" size="0.08 0.81 0.23" group="1"/>
  {{ f.block((-2.1, 0, 0.56), (0.015, 0.24, 0.06), WHITE) }}
  {% for side in (-1, 1) %}
  {{ f.block((1.98, side * 0.6, 0.84), (0.11, 0.17, 0.08), WHITE) }}{{ f.block((-2.03, side * 0.62, 0.8), (0.07, 0.15, 0.05), (0.45, 0.12, 0.12)) }}
  {% for x in (-1.3, 1.3) %}<geom type="cylinder" pos="{{ x }} {{ side * 0.8 }} 0.35" euler="90 0 0" size="0.35 0.13" rgba="{{ v(DARK, 1) }}"/>{% endfor %}
  {% endfor %}
</body>
{% endmacro %}

{% macro cars(copies) %}
{% for paint in ("yellow", "cyan", "blue", "purple") %}{% set is_estate = loop.index % 2 == 0 %}
{% for copy in range(copies) %}{{ car(paint ~ " car " ~ copy, is_estate) }}{% endfor %}
{% endfor %}
{% endmacro %}

{# A traffic light's head, with its lamps `step` apart. #}
{% macro lamps(name, step) %}
{{ f.block((0, 0, 0), (0.66 + step[0], 0.18, 0.66 + step[2]), DARK, 0.15) }}
{% for lamp in ("red", "amber", "green") %}
<geom name="{{ name }} {{ lamp }}" type="cylinder" pos="{{ v(np.multiply(step, 2 - loop.index) * (-1, 1, 1)) }}" euler="90 0 0" size="0.5 0.21" rgba="0.22 0.2 0.16 1"/>
{% endfor %}
{% endmacro %}
