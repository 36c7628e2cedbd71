{# A generated building. Each room and each passage is a body of its own, so that a photo can leave out the rest. #}
{% import "furniture.xml" as f %}
{% import "passages.xml" as passages with context %}
{% set WHITE, DARK = (0.93, 0.92, 0.89), (0.16, 0.16, 0.18) %}
{% set PAINTS = ((0.95, 0.9, 0.74), (0.74, 0.88, 0.78), (0.74, 0.83, 0.95), (0.96, 0.78, 0.74), (0.92, 0.92, 0.9), (0.84, 0.77, 0.93)) %}
{% set CARPET = {"school": (0.3, 0.42, 0.55), "hotel": (0.78, 0.72, 0.6), "depot": (0.8, 0.72, 0.36)}[data.setting] %}
{% set INSIDE, HEIGHT = data.half - 0.07, 2.7 %}

{# Each piece faces -y, and has its high part at the back. #}
{% macro piece() %}
{% if data.setting == "school" %}
  {% set shell = ((0.9, 0.55, 0.2), (0.88, 0.78, 0.5), (0.86, 0.42, 0.3))[theme] %}
  {{ f.block((0, 0, 0.44), (0.21, 0.21, 0.018), shell) }}{{ f.block((0, 0.2, 0.73), (0.21, 0.014, 0.1), np.multiply(shell, 0.9)) }}
  {% for x in (-0.185, 0.185) %}{{ f.block((x, -0.185, 0.21), (0.014, 0.014, 0.21), WHITE) }}{{ f.block((x, 0.2, 0.32), (0.014, 0.014, 0.32), WHITE) }}{% endfor %}
{% elif data.setting == "hotel" %}
  {% set cloth = ((0.5, 0.2, 0.22), (0.2, 0.42, 0.42), (0.28, 0.33, 0.55))[theme] %}
  {{ f.block((0, -0.02, 0.33), (0.21, 0.23, 0.06), np.multiply(cloth, 1.45), 0.04) }}{{ f.block((0, 0.22, 0.53), (0.25, 0.05, 0.27), cloth, 0.04) }}
  {% for x in (-0.235, 0.235) %}
    {{ f.timber((x, -0.02, 0.52), (0.025, 0.23, 0.014)) }}{{ f.timber((x, -0.22, 0.255), (0.018, 0.018, 0.255)) }}{{ f.timber((x, 0.22, 0.14), (0.018, 0.018, 0.14)) }}
  {% endfor %}
{% else %}
  {% set paint = ((0.2, 0.36, 0.68), (0.72, 0.2, 0.16), (0.16, 0.48, 0.36))[theme] %}
  {{ f.block((0, 0, 0.15), (0.24, 0.26, 0.022), paint) }}{{ f.block((0, 0, 0.174), (0.2, 0.22, 0.003), (0.55, 0.56, 0.58)) }}
  {% for z in (0.55, 0.82) %}{{ f.block((0, 0.24, z), (0.23, 0.018, 0.028), paint) }}{% endfor %}
  {% for x in (-0.215, 0.215) %}
    {{ f.block((x, 0.24, 0.5), (0.018, 0.018, 0.33), paint) }}
    {% for y in (-0.19, 0.19) %}<geom type="cylinder" pos="{{ v(x, y, 0.065) }}" euler="0 90 0" size="0.06 0.02" rgba="{{ v(DARK, 1) }}"/>{% endfor %}
  {% endfor %}
{% endif %}
{% endmacro %}

{% macro tube(corners) %}
{% set rgb = {"school": ((0.95, 0.6, 0.12), (0.92, 0.3, 0.2), (0.95, 0.8, 0.2)), "hotel": ((0.75, 0.36, 0.2), (0.16, 0.55, 0.55), (0.7, 0.2, 0.3)), "depot": ((0.2, 0.42, 0.8), (0.8, 0.2, 0.16), (0.16, 0.58, 0.36))}[data.setting][theme] %}
<geom type="cylinder" pos="{{ v(corners[0]) }}" size="0.1 0.025" rgba="{{ v(DARK, 1) }}"/>
{% for corner in corners[1:] %}
  <geom type="capsule" fromto="{{ v(corners[loop.index0], corner) }}" size="{{ data.radius }}" rgba="{{ v(rgb, 1) }}" material="glossy"/>
{% endfor %}
<geom type="sphere" pos="{{ v(corners[-1]) }}" size="{{ 1.4 * data.radius }}" rgba="{{ v(WHITE, 1) }}" material="glossy"/>
{% endmacro %}

{# Its line runs along the wall between the two railings, and that run is not drawn. #}
{% macro gate(line) %}
<geom type="plane" pos="0 -0.7 0.004" size="1.2 0.6 0.6" material="{{ surface('tiles', (0.98, 0.95, 0.84), metres=16 * data.mesh, count=16) }}"/>
{% for end in line[1:] %}{% if loop.index != 4 %}
  {% set start, is_post = line[loop.index0], loop.first or loop.last %}
  <geom type="capsule" fromto="{{ v(start[0], -start[1], start[2], end[0], -end[1], end[2]) }}" size="{{ 0.009 if is_post else 0.012 }}" rgba="{{ v((0.85, 0.1, 0.1) if is_post else DARK, 1) }}"/>
  {% if loop.index in (2, 6) %}<geom type="capsule" fromto="{{ v(line[2 if loop.index == 2 else 5][0], -start[1], 0, line[2 if loop.index == 2 else 5][0], -start[1], start[2]) }}" size="0.012" rgba="{{ v(DARK, 1) }}"/>{% endif %}
{% endif %}{% endfor %}
{% endmacro %}

{% macro wall(hole, paint) %}
{% set left, right, top = (0, 0, HEIGHT) if hole is string else hole %}
{# Light is worked out at corners, so panels that did not share theirs would show seams. #}
{% for a, b, low, high in ((-INSIDE, left, 0, top), (right, INSIDE, 0, top), (-INSIDE, left, top, HEIGHT), (left, right, top, HEIGHT), (right, INSIDE, top, HEIGHT)) if high > low %}
  <geom type="plane" pos="{{ v((a + b) / 2, 0, (low + high) / 2) }}" euler="90 0 0" size="{{ v((b - a) / 2, (high - low) / 2, 0.6) }}" rgba="{{ v(paint, 1) }}"/>
  {% if low == 0 %}{{ f.block(((a + b) / 2, -0.006, 0.04), ((b - a) / 2, 0.006, 0.04), WHITE) }}{% endif %}
{% endfor %}
{% if hole == "window" %}{% call f.place((0, 0, 1.5)) %}{{ f.window(0.9, 0.5) }}{% endcall %}
{% elif hole == "picture" %}{% call f.place((0, 0, 1.5)) %}{{ f.picture(0.5, 0.35) }}{% endcall %}{% endif %}
{% if data.setting == "depot" %}{{ f.timber((INSIDE - 0.35, -0.35, 0.3), (0.3, 0.3, 0.3), f.OAK) }}
{% elif data.setting == "school" %}{% call f.place((INSIDE - 0.55, -0.22, 0)) %}{{ f.cabinet(0.45, 0.8, f.QUIET[2], 2, 0.2) }}{% endcall %}
{% else %}
  <geom type="cylinder" pos="{{ v(INSIDE - 0.35, -0.35, 0.65) }}" size="0.02 0.65" rgba="{{ v(DARK, 1) }}"/>
  <geom type="cylinder" pos="{{ v(INSIDE - 0.35, -0.35, 1.42) }}" size="0.18 0.14" rgba="0.8 0.72 0.5 1" material="glowing"/>
{% endif %}
{% endmacro %}

<body name="lamp" mocap="true">
  <light pos="0 0 2.62" dir="0 0 -1" castshadow="true" cutoff="78" exponent="0.4" diffuse="0.24 0.23 0.21"/>
</body>
<light type="directional" dir="-0.7 0.35 -0.5" diffuse="0.17 0.17 0.18"/>
<light type="directional" dir="0.45 -0.6 -0.25" diffuse="0.15 0.14 0.13"/>

{# They are wide enough to cover any passage, and whatever hangs on a wall. #}
<body name="doors" mocap="true">
{% for side in range(4) %}{% call f.place((0, 0, 0), 90 * side) %}
  {{ f.block((0, INSIDE - 0.06, 1.25), (1.3, 0.05, 1.25), np.multiply(passages.DOOR, 0.6)) }}
  {% for turn in (0, 180) %}{% call f.place((1.22 if turn else -1.22, INSIDE - 0.12, 0), turn) %}{{ passages.leaf(1.22, 2.42) }}{% endcall %}{% endfor %}
{% endcall %}{% endfor %}
</body>

<body name="pole" mocap="true">
{% for band in range(20) %}
  {{ f.block((0, 0, (band + 0.5) * data.band), (0.02, 0.02, data.band / 2), (1, 1, 1) if band % 2 else ((0.85, 0.1, 0.1), DARK)[band // 10]) }}
{% endfor %}
</body>

{% for room in data.rooms %}
{% set number = loop.index0 %}
<body name="room {{ number }}" mocap="true">
  {# The floor is lifted a little, to cover the strip where a shaft's floor overlaps it. #}
  <geom type="plane" pos="0 0 0.001" size="{{ v(data.half, data.half, 0.6) }}" material="{{ surface('tiles', (0.76, 0.74, 0.7), metres=6 * data.tile) }}"/>
  <geom type="plane" pos="0 0 {{ HEIGHT }}" euler="180 0 0" size="{{ v(INSIDE, INSIDE, 9) }}" material="glowing" rgba="0.72 0.71 0.69 1"/>
  {% set square = 0.6 if room.tube else data.square %}
  {% for x in (-1, 0, 1) %}{% for y in (-1, 0, 1) %}
    {{ f.block((x * square, y * square, 0.002), (square / 2, square / 2, 0.002), np.multiply(CARPET, 0.86 if (x + y) % 2 else 1)) }}
  {% endfor %}{% endfor %}
  {% if room.tube %}{{ tube(room.tube) }}{% endif %}
  {% for x, y, facing in room.pieces %}
    <body name="piece {{ number }} {{ loop.index0 }}" pos="{{ v(x * data.square, y * data.square, 0) }}" euler="0 0 {{ 90 * facing }}">{{ piece() }}</body>
  {% endfor %}
  {% for hole in room.walls %}
    {% call f.place((0, 0, 0), -90 * loop.index0) %}{% call f.place((0, INSIDE, 0)) %}{{ wall(hole, PAINTS[room.paint]) }}{% endcall %}{% endcall %}
  {% endfor %}
</body>
{% endfor %}

{% for way in data.ways %}
<body name="way {{ loop.index0 }}" mocap="true">
{% if way.opening == "doorway" %}
  {{ passages.frame(way.width, way.height, (0.45, 0.34, 0.26)) }}
  {% if way.railings %}{{ gate(way.railings) }}{% endif %}
  {% if way.step %}
    {{ f.block((0, 0, way.step / 2 - 0.001), (way.width / 2, 0.089, way.step / 2 - 0.001), (0.66, 0.36, 0.26)) }}
    {{ f.block((0, 0, way.step - 0.001), (way.width / 2, 0.089, 0.001), (0.85, 0.8, 0.7)) }}
  {% endif %}
{% else %}{{ passages.passage({"opening": way.opening, "size": (way.width, way.height), "threshold": "flat", "door": "none", "upstand": 0}, loop.index0) }}
{% endif %}
</body>
{% endfor %}
