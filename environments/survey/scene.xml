{# The doorways of a site. Each is a body of its own at the origin, in a wall along x, and a photo shows only one. #}
{% import "furniture.xml" as f %}
{% set DARK, HEIGHT = (0.16, 0.16, 0.18), 2.4 %}
{% set FRAME = {"garden": (0.9, 0.88, 0.82), "ruin": (0.42, 0.3, 0.22), "depot": (0.92, 0.74, 0.16)}[data.setting] %}
{% if data.setting == "garden" %}{% set WALL = surface("grit", (0.27, 0.48, 0.24), metres=2.5, strength=0.16) %}
{% elif data.setting == "ruin" %}{% set WALL = surface("bricks", (0.62, 0.6, 0.55), metres=2.6) %}
{% else %}{% set WALL = surface("pegboard", (0.36, 0.5, 0.72), metres=1.6) %}{% endif %}

{% macro panel(left, right, low, high, y=-0.07) %}
<geom type="plane" pos="{{ v((left + right) / 2, y, (low + high) / 2) }}" euler="90 0 0" size="{{ v((right - left) / 2, (high - low) / 2, 1) }}" material="{{ WALL }}"/>
{% endmacro %}

<light type="directional" dir="0.3 0.6 -0.7" diffuse="0.36 0.35 0.32"/>
<geom type="plane" size="6 6 1" material="{{ surface('tiles', ((0.8, 0.76, 0.68), (0.76, 0.74, 0.7), (0.8, 0.72, 0.64))[theme], metres=6 * data.tile) }}"/>
<geom type="plane" pos="0 4 5" euler="90 0 0" size="16 5 9" material="glowing" rgba="0.5 0.62 0.76 1"/>
{{ panel(-6, 6, 0, HEIGHT, 2) }}

<body name="pole" mocap="true">
{% for band in range(20) %}
  {{ f.block((0, 0, (band + 0.5) * data.band), (0.02, 0.01, data.band / 2), (1, 1, 1) if band % 2 else ((0.85, 0.1, 0.1), DARK)[band // 10]) }}
{% endfor %}
</body>

{% for way in data.ways %}
{% set half = way.width / 2 %}
<body name="way {{ loop.index }}" mocap="true">
  {{ panel(-6, -half, 0, HEIGHT) }}{{ panel(half, 6, 0, HEIGHT) }}{{ panel(-half, half, way.height, HEIGHT) }}
  {% for side in (-1, 1) %}{{ f.block((side * (half + 0.035), 0, way.height / 2), (0.035, 0.09, way.height / 2), FRAME) }}{% endfor %}
  {{ f.block((0, 0, way.height + 0.035), (half + 0.07, 0.09, 0.035), FRAME) }}
  {% if way.step %}
    {{ f.block((0, 0, way.step / 2 - 0.001), (half, 0.089, way.step / 2 - 0.001), (0.66, 0.36, 0.26)) }}
    {{ f.block((0, 0, way.step - 0.001), (half, 0.089, 0.001), (0.85, 0.8, 0.7)) }}
  {% endif %}
</body>
{% endfor %}
