{# A room about the middle of its floor. Furniture keeps to corners and to walls that have no passage. #}
{% import "furniture.xml" as f %}
{% set WHITE = (0.93, 0.92, 0.89) %}
{% set WALLS = ((0.93, 0.88, 0.78), (0.8, 0.88, 0.84), (0.82, 0.86, 0.94), (0.95, 0.85, 0.82), (0.92, 0.92, 0.9), (0.88, 0.84, 0.92), (0.95, 0.92, 0.74)) %}

{% macro plaster(left, right, bottom, top, rgb) %}
{% if top > bottom %}<geom type="plane" pos="{{ v((left + right) / 2, 0, (bottom + top) / 2) }}" euler="90 0 0" size="{{ v((right - left) / 2, (top - bottom) / 2, 0.6) }}" rgba="{{ v(rgb, 1) }}"/>{% endif %}
{% endmacro %}

{% macro skirting(left, right) %}{{ f.block(((left + right) / 2, -0.008, 0.04), ((right - left) / 2, 0.008, 0.04), WHITE) }}{% endmacro %}

{% macro against_a_wall(kind, look) %}
{% set rgb = f.QUIET[look % 6] %}
{% if kind == "living" %}{% call f.place((0, -0.46, 0)) %}{{ f.sofa(0.95, rgb) }}{% endcall %}
{% elif kind == "kitchen" %}
  {% call f.place((0, -0.31, 0)) %}{{ f.cabinet(1.1, 0.86, WHITE, 4, 0.3) }}{% endcall %}
  {{ f.block((0.4, -0.3, 0.893), (0.3, 0.2, 0.004), (0.15, 0.15, 0.17), material="glossy") }}
{% elif kind == "bedroom" %}
  {{ f.timber((-1.02, -0.48, 0.45), (0.03, 0.47, 0.45)) }}{{ f.block((0, -0.48, 0.3), (1.0, 0.45, 0.2), WHITE, 0.07) }}
  {{ f.block((0.3, -0.48, 0.32), (0.72, 0.47, 0.2), rgb, 0.07) }}{{ f.block((-0.74, -0.48, 0.55), (0.2, 0.3, 0.06), WHITE, 0.055) }}
{% elif kind == "hall" %}{% call f.place((0, -0.22, 0)) %}{{ f.cabinet(0.7, 0.8, rgb, 3, 0.2) }}{% endcall %}
{% else %}
  {% call f.place((0, -0.4, 0)) %}{{ f.table(0.7, 0.38) }}{% endcall %}
  {% for side in ((-1, 1) if kind == "dining" else (1,)) %}{% call f.place((side * 0.85, -0.42, 0), -side * 90) %}{{ f.chair() }}{% endcall %}{% endfor %}
{% endif %}
{% endmacro %}

{% macro in_a_corner(pick) %}
{% if pick == 0 %}{% call f.place((0, -0.35, 0)) %}{{ f.pot_plant(1.0, 1) }}{% endcall %}
{% elif pick == 1 %}{% call f.place((0, -0.22, 0)) %}{{ f.cabinet(0.33, 0.8, f.QUIET[3], 1, 0.2) }}{% endcall %}
{% elif pick == 2 %}{% call f.place((0, -0.28, 0)) %}{{ f.chair() }}{% endcall %}
{% endif %}
{% endmacro %}

{% macro room(room) %}
{% set x, y = room.half[0] - 0.07, room.half[1] - 0.07 %}
{% set height, paint = 2.7 - data.raised * room.raised, WALLS[room.look % 7] %}
{% set floor = surface("tiles", (0.74, 0.72, 0.68), metres=2.4) if room.kind in ("kitchen", "hall") else surface("planks", ((0.66, 0.55, 0.43), (0.76, 0.7, 0.6), (0.55, 0.45, 0.37))[room.look % 3], metres=2.2) %}
<geom type="plane" size="{{ v(x, y, 0.6) }}" material="{{ floor }}"/>
<geom type="plane" pos="0 0 {{ height }}" euler="180 0 0" size="{{ v(x, y, 9) }}" material="glowing" rgba="0.72 0.71 0.69 1"/>
{% for hole in room.holes %}
{% set side, half = loop.index0, (x, y)[loop.index0 % 2] %}
{% call f.place(((0, y, 0), (x, 0, 0), (0, -y, 0), (-x, 0, 0))[side], -90 * side) %}
  {% if hole %}
    {% set edge = hole[0] / 2 %}
    {# Light is worked out at corners, so pieces that did not share theirs would show seams. #}
    {% for bottom, top in ((0, hole[1]), hole[1:], (hole[2], height)) %}
    {{ plaster(-half, -edge, bottom, top, paint) }}{{ plaster(edge, half, bottom, top, paint) }}
    {% if loop.index != 2 %}{{ plaster(-edge, edge, bottom, top, paint) }}{% endif %}
    {% endfor %}
    {{ skirting(-half, -edge) }}{{ skirting(edge, half) }}
  {% else %}
    {{ plaster(-half, half, 0, height, paint) }}{{ skirting(-half, half) }}
    {% call f.place((0, 0, 1.62)) %}{{ f.window(0.6, 0.45) }}{% endcall %}
    {{ against_a_wall(room.kind if room.holes.index(none) == side else ("hall", "study", "living")[(room.look + side) % 3], room.look + side) }}
  {% endif %}
  {% set luck = (chance("corner", room.look, side) * 5) | int %}
  {% call f.place((half - 0.5, 0, 0)) %}{{ in_a_corner(luck) }}{% endcall %}
  {% call f.place((0.62 - half, 0, 1.55)) %}{{ f.clock(0.15) if luck == 4 else f.picture(0.22, 0.3, ("print", "landscape")[luck % 2], luck // 2) }}{% endcall %}
{% endcall %}
{% endfor %}
{% endmacro %}
