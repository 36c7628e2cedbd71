{% import "furniture.xml" as f %}
{% set GROUND = ((0.47, 0.6, 0.33), (0.8, 0.74, 0.62), (0.84, 0.86, 0.88))[theme] %}
{% set EARTH = ((0.56, 0.45, 0.34), (0.74, 0.62, 0.48), (0.5, 0.46, 0.43))[theme] %}
{% set LEAVES = ((0.33, 0.47, 0.25), (0.46, 0.53, 0.33), (0.3, 0.4, 0.33))[theme] %}
{% set STONE, BARK, PLANKS, DARK, WHITE = (0.6, 0.6, 0.61), (0.42, 0.34, 0.26), (0.73, 0.63, 0.52), (0.13, 0.13, 0.14), (0.97, 0.97, 0.97) %}

{{ f.daylight((-20, -22, 40), (3, -2, 0), 0.45, 50) }}
{% for turn in (0, -90, 180) %}{% call f.place((0, 0, 0), turn) %}
<geom group="2" pos="0 150 50" euler="90 0 0" size="160 70 0.1" rgba="{{ ("0.39 0.49 0.62", "0.45 0.52 0.61", "0.46 0.5 0.57")[theme] }} 1" material="glowing"/>
{% for cloud in range(7) %}<geom pos="{{ v(32 * cloud - 105, 110, 26 + 22 * chance('cloud', turn, cloud)) }}" size="{{ 7 + 7 * chance('wide', turn, cloud) }} 6 1.2" rgba="1 1 1 1" material="glowing"/>{% endfor %}
{% endcall %}{% endfor %}
<geom type="plane" group="2" size="80 80 8" material="{{ surface('voxels', GROUND, metres=8, count=8, strength=0.07, rim=0.95) }}"/>

{# A heap of cubes from its lowest corner, with the faces that can be seen: -y, -x, +x and the top. #}
{% macro heap(low, size, side, top=none, strength=0.1) %}{% set half = np.divide(size, 2) %}
{% call f.place(np.add(low, half)) %}
  <geom pos="0 0 {{ half[2] }}" size="{{ v(half[:2], 0.002) }}" material="{{ surface('voxels', top or side, metres=4, count=4, strength=strength) }}"/>
  {{ f.block((0, 0, 0), half - 0.01, side) }}
  {% for turn, wide, deep in ((0, half[0], half[1]), (-90, half[1], half[0]), (90, half[1], half[0])) %}{% call f.place((0, 0, 0), turn) %}
  {{ f.face((0, -deep, 0), wide, half[2], surface("voxels", side, metres=4, count=4, strength=strength, rim=0.9)) }}
  {% endcall %}{% endfor %}
{% endcall %}
{% endmacro %}
{% macro tree(x, y, z=0) %}
{{ heap((x, y, z), (1, 1, 3), BARK) }}{{ heap((x - 1, y - 1, z + 3), (3, 3, 2), LEAVES, strength=0.2) }}{{ heap((x, y, z + 5), (1, 1, 1), LEAVES, strength=0.2) }}
{% endmacro %}

{# The wall, with its grid of cells, lettered above and numbered at both sides. #}
{{ f.face((0, 0.5, 1.5), 3, 1.5, surface("voxels", STONE, metres=4, count=4, strength=0.06)) }}
{% for x in range(-2, 3) %}{{ f.block((x, 0.49, 1.5), (0.015, 0.005, 1.5), (0.3, 0.3, 0.3)) }}{% endfor %}
{% for z in (1, 2) %}{{ f.block((0, 0.49, z), (3, 0.005, 0.015), (0.3, 0.3, 0.3)) }}{% endfor %}
{{ heap((-4, -0.5, 3), (8, 1.1, 1), PLANKS, strength=0.05) }}
{% for x in (-4, 3) %}{{ heap((x, -0.5, 0), (1, 1.1, 3), PLANKS, strength=0.05) }}
{% for row in (1, 2, 3) %}{{ f.sign((x + 0.5, -0.52, row - 0.5), 0.26, 0.26, row | string) }}{% endfor %}
{% endfor %}
{% for column in "ABCDEF" %}{{ f.sign((loop.index - 3.5, -0.52, 3.4), 0.26, 0.26, column) }}{% endfor %}
<geom pos="0 -0.5 0" size="4 1 0.004" material="{{ surface('voxels', np.multiply(STONE, 0.9).tolist(), metres=4, count=4, rim=0.8) }}"/>

{# Hills and trees, and the hut and pond that the camera turns to. #}
{% for low, size in (((-16, 3, 0), (10, 8, 1)), ((-18, 6, 1), (10, 8, 2)), ((6, 2, 0), (8, 8, 1)), ((8, 5, 1), (10, 8, 1)), ((12, 9, 2), (10, 8, 2)), ((-34, 18, 0), (22, 10, 6)), ((22, -24, 0), (10, 24, 2)), ((26, -20, 2), (10, 14, 3))) %}
{{ heap(low, size, EARTH, GROUND) }}
{% endfor %}
{% for x, y, z in ((-8 - theme, 4, 1), (7 + theme, 3, 1), (11, 14, 0), (13, -18, 0), (17, -6, 0)) %}{{ tree(x, y, z) }}{% endfor %}
{{ heap((-6, 0, 0), (1, 1, 1), BARK) }}{{ heap((5, 0, 0), (1, 1, 1), STONE) }}
{{ heap((12, -14, 0), (5, 5, 3), PLANKS) }}{{ heap((11, -15, 3), (7, 7, 1), BARK) }}{{ heap((13, -13, 4), (3, 3, 1), BARK) }}
{{ f.block((12, -12.5, 1), (0.03, 0.5, 1), BARK) }}{{ f.block((12, -10.5, 1.5), (0.03, 0.5, 0.5), (0.7, 0.8, 0.85)) }}
<geom pos="8 -8 0" size="2 2 0.01" material="{{ surface('voxels', (0.42, 0.54, 0.68), metres=4, count=4, gloss=0.5) }}"/>

{% set cube = surface("voxels", (0.95, 0.95, 0.95), solid=true, strength=0.06, rim=0.72, glow=0.12) %}
{% for column in "ABCDEF" %}{% for row in "123" %}
<body name="{{ column }}{{ row }}" mocap="true"><geom size="0.499 0.499 0.499" group="1" material="{{ cube }}"/></body>
{% endfor %}{% endfor %}
{% for piece in range(8) %}<body name="piece {{ piece }}" mocap="true"><geom name="piece {{ piece }}" size="0.2 0.2 0.2" group="1" material="{{ cube }}"/></body>{% endfor %}

{# What turns with the camera. It lies 0.2 m before the eye, where a pixel is PX wide.
   Its named parts are out of sight, in the eye, until they are put. #}
{% set PX = 0.2 / 461.04 %}
{% macro patch(x, y, half_width, half_height, rgb, lift=0) %}
<geom pos="{{ v(x * PX, -lift * 0.0002, -y * PX) }}" size="{{ v(half_width * PX, 0.00005, half_height * PX) }}" rgba="{{ v(rgb, 1) }}" material="glowing"/>
{% endmacro %}
{% macro label(x, y, half_width, half_height, text, tone) %}
<geom pos="{{ v(x * PX, -0.0005, -y * PX) }}" euler="90 0 0" size="{{ v(half_width * PX, half_height * PX, 0.00005) }}" material="{{ surface('sign', tone, text=text, aspect=half_width / half_height, ink=WHITE, glow=0.4) }}"/>
{% endmacro %}
<body name="overlay" mocap="true">
  <body pos="0 0.2 0">
    {{ patch(0, 156, 150, 33, DARK) }}{{ patch(-246, 156, 69, 33, DARK) }}
    {{ label(-246, 137, 62, 11, "GRAVITY [G]", DARK) }}
    {% for rgb in ((0.86, 0.07, 0.09), (0.98, 0.85, 0.05), (0.06, 0.66, 0.2), (0.08, 0.28, 0.92), (0.6, 0.12, 0.82)) %}{% set x = 58 * loop.index0 - 116 %}
    {{ patch(x, 156, 26, 28, (0.3, 0.3, 0.31), 1) }}
    <geom pos="{{ v(x * PX, -0.0004, -156 * PX) }}" size="{{ v(16 * PX, 0.00005, 16 * PX) }}" rgba="{{ v(rgb, 1) }}" material="{{ cube }}"/>
    {{ label(x, 199, 11, 10, loop.index | string, DARK) }}
    {% endfor %}
  </body>
  <body name="highlight">
    {% for side in (-1, 1) %}{{ patch(side * 26, 0, 4, 32, (0.02, 0.62, 0.66), 4) }}{{ patch(0, side * 28, 30, 4, (0.02, 0.62, 0.66), 4) }}{% endfor %}
  </body>
  {% for state, x in (("off", -279), ("on", -213)) %}
  <body pos="0 0.2 0">{{ label(x, 168, 31, 17, state | upper, (0.3, 0.3, 0.31)) }}</body>
  <body name="gravity {{ state }}">{{ label(0, 0, 31, 17, state | upper, (0.8, 0.07, 0.09)) }}</body>
  {% endfor %}
  <body name="crosshair">{{ patch(0, 0, 11, 1.3, WHITE) }}{{ patch(0, 0, 1.3, 11, WHITE) }}</body>
  <body name="hand">
    <geom size="0.042 0.042 0.042" group="1" material="{{ cube }}"/>
    <geom fromto="0.03 0.01 -0.04 0.1 -0.16 -0.13" size="0.03 0.03" material="{{ surface('voxels', (0.8, 0.67, 0.56), solid=true, strength=0.03, glow=0.1) }}"/>
  </body>
</body>
