{# Every room stands at the origin, and only the one that the agent is in is drawn. #}
{% import "furniture.xml" as f %}
{% import "fixtures.xml" as fixtures with context %}
{% import "things.xml" as things with context %}
{% set WALLS = ((0.9, 0.87, 0.76), (0.78, 0.85, 0.81), (0.8, 0.83, 0.9), (0.86, 0.86, 0.84), (0.9, 0.82, 0.78)) %}

{{ f.daylight((-0.4, -1.6, 2.6), (0, 0.3, 0.3), 0.36, 72) }}
<light type="directional" dir="0.7 0.4 -0.4" diffuse="0.12 0.12 0.11"/>

{% for room in data.rooms %}
<body name="{{ room }}" mocap="true">
  {% set floor = surface("tiles", (0.74, 0.72, 0.68), metres=2.1) if room in ("kitchen", "utility room") else surface("planks", (0.68, 0.58, 0.46), metres=2.2) %}
  {% set paint = WALLS[(loop.index + theme) % 5] %}
  {{ f.block((0, -0.8, 2.72), (3, 2.8, 0.02), (0.72, 0.71, 0.69), material="glowing") }}
  <geom pos="0 -0.8 -0.01" size="3 2.8 0.01" material="{{ floor }}"/>
  {% for at, turn, half in (((0, 2, 0), 0, 3), ((3, -0.8, 0), -90, 2.8), ((-3, -0.8, 0), 90, 2.8)) %}
  {% call f.place(at, turn) %}{{ f.block((0, 0.02, 1.35), (half, 0.02, 1.35), paint) }}{{ f.block((0, -0.008, 0.05), (half, 0.008, 0.05), (0.92, 0.91, 0.88)) }}{% endcall %}
  {% endfor %}
  {% call f.place((0, 2, 2.22)) %}{{ f.clock(0.16) }}{% endcall %}
  {% for x in (-2.62, 2.62) %}{% call f.place((x, 2, 1.6)) %}{{ f.picture(0.2, 0.28, ("print", "landscape")[loop.index0], loop.index) }}{% endcall %}{% endfor %}
  {% if room != "kitchen" %}{% call f.place((3, -0.45, 1.65), -90) %}{{ f.window(0.5, 0.42) }}{% endcall %}{% endif %}
</body>
{% endfor %}

{% for name, fixture in data.fixtures.items() %}{{ fixtures.bodies(name, fixture) }}{% endfor %}
{% for tag, kind, family in data.things %}{{ things.bodies(tag, kind, family) }}{% endfor %}

{% for hand in (0, 1) %}
<body name="hand {{ hand }}" mocap="true">
  <geom type="ellipsoid" pos="0 -0.02 -0.018" size="0.06 0.09 0.018" rgba="0.84 0.68 0.57 1"/>
  <geom type="capsule" fromto="0 -0.1 -0.03 {{ hand * 0.2 - 0.1 }} -0.45 -0.15" size="0.035" rgba="0.38 0.42 0.5 1"/>
</body>
{% endfor %}
