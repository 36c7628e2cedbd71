{# The things on the bench, for both the physical model and the drawn one. Each macro takes a kind's size. #}
{% from "solids.xml" import PAINTED, box, cm, disc, rod, tint, walls %}
{% set DARK, STEEL, BRASS, PINE = (0.1, 0.1, 0.11), (0.55, 0.57, 0.6), (0.8, 0.64, 0.3), (0.85, 0.74, 0.56) %}

{% macro vessel(width, depth, height, name) %}
{% set outer, inner = width / 2, width / 2 - 0.4 %}
{% if data.drawn %}
{% set profile = ((0, 0), (outer - 0.3, 0), (outer, 0.4), (outer, height - 0.1), (outer - 0.1, height), (inner + 0.1, height), (inner, height - 0.1), (inner, 1.2), (inner - 0.2, 1), (inner - 0.5, 1), (0, 1)) %}
<geom type="mesh" mesh="{{ lathe(np.multiply(profile, 0.01).tolist(), 32) }}" {{ PAINTED }}/>
{% else %}
{{ disc(width - 0.4, 1) }}
{% for angle in range(0, 360, 30) %}{% set a = np.radians(angle) %}
{{ box(((outer - 0.2) * np.cos(a), (outer - 0.2) * np.sin(a), height / 2 + 0.2), (0.4, inner * 0.536, height - 0.4), turn=(0, 0, angle)) }}
{% endfor %}
{% endif %}
{% endmacro %}

{% macro ball(width, depth, height, name) %}
<geom type="sphere" size="{{ cm(width / 2) }}" condim="6" priority="1" friction="0.3 0.0005 0.0003" {{ tint((0.97, 0.97, 0.97)) }}/>
{% endmacro %}

{% macro cube(width, depth, height, name) %}{{ box((0, 0, 0), (width, depth, height)) }}{% endmacro %}

{% macro bar(width, depth, height, name) %}{{ box((0, 0, height / 2), (width, depth, height)) }}{% endmacro %}

{% macro round(width, depth, height, name) %}{{ disc(width, height) }}{% endmacro %}

{% macro bottle(width, depth, height, name) %}
{{ disc(width, height - 3) }}{{ rod("cylinder", (0, 0, height - 3), (0, 0, height), 2.2, tint(DARK)) }}
{% endmacro %}

{# Its origin is on the handle, 7 behind the crook. #}
{% macro pusher(width, depth, height, name) %}
{{ box((0, 0.5, height / 2), (2, 13, height)) }}
{% for side in (-1, 1) %}{{ box((side * 2.2, 8.2, height / 2), (5.2, 0.8, height), turn=(0, 0, side * 33)) }}{% endfor %}
{% endmacro %}

{% macro key(width, depth, height, name) %}
{{ box((0, 0, height - 1.5), (width, depth, 3)) }}{{ box((0, 0, height / 2 - 1.5), (2, 0.6, height - 3), tint((0.78, 0.79, 0.82))) }}
{% if data.drawn %}{{ rod("cylinder", (0, -0.41, height - 0.9), (0, 0.41, height - 0.9), 0.8, tint(DARK)) }}{% endif %}
{% endmacro %}

{# A block with a slot along x, whose floor is at z = 1 and whose mouth flares by `flare` on each side. #}
{% macro socket(width, height, rgb, long, wide, flare) %}
{% set smooth = tint(rgb, "matte") ~ ' priority="1" friction="0.1"' %}{% set throat = height - 1.732 * flare %}
{{ box((0, 0, 0.6), (long, wide, 0.8), tint(DARK)) }}
{% for turn, gap in ((0, wide), (90, long), (180, wide), (270, long)) %}
<frame euler="0 0 {{ turn }}">
  {{ box((0, (width + gap) / 4, (throat + 0.2) / 2), (wide if turn % 180 else width, (width - gap) / 2, throat - 0.2), smooth) }}
  {% if flare %}
  {{ box((0, (width + gap) / 4 + flare / 2, (throat + height) / 2), (wide + 2 * flare if turn % 180 else width, (width - gap) / 2 - flare, height - throat), smooth) }}
  {{ box((0, gap / 2 + flare / 2 + 0.26, (throat + height) / 2 - 0.15), (width - 0.2, 0.6, 2 * flare), tint(np.multiply(rgb, 0.6), "matte") ~ ' priority="1" friction="0.1"', (-30, 0, 0)) }}
  {% endif %}
</frame>
{% endfor %}
{% endmacro %}

{% macro stand(width, depth, height, name) %}{{ socket(width, height, STEEL, 2.3, 0.9, 0) }}{% endmacro %}

{% macro lock(width, depth, height, name) %}
{{ rod("cylinder", (0, 0, 0), (0, 0, 0.9), width) }}
<body {{ part(name) }}>
  <joint name="{{ name }}" axis="0 0 -1" range="0 100" frictionloss="0.01" damping="0.01" armature="0.0005"/>
  {{ socket(5.6, height, BRASS, 2.6, 1.1, 0.8) }}
  {% if data.drawn %}{% for side in (-1, 1) %}{{ box((side * 2.46, 0, height), (0.7, 0.5, 0.04), tint(DARK)) }}{% endfor %}{% endif %}
</body>
{% endmacro %}

{% macro tray(width, depth, height, name) %}
{{ box((0, 0, 0), (width - 0.1, depth - 0.1, 0.8)) }}{{ walls(width, depth, 0, height, 0.5) }}
{% endmacro %}

{% macro pad(width, depth, height, name) %}{% if data.drawn %}{{ box((0, 0, 0), (width, depth, 0.14), 'group="1"') }}{% endif %}{% endmacro %}

{% macro chest(width, depth, height, name) %}
{{ box((0, 0, height - 0.3), (width, depth, 0.6)) }}{{ box((0, depth / 2 - 0.2, height / 2 - 0.3), (width - 1.2, 0.4, height - 0.6)) }}
{% for side in (-1, 1) %}{{ box((side * (width / 2 - 0.3), 0, height / 2 - 0.3), (0.6, depth, height - 0.6)) }}{% endfor %}
<body {{ part(name) }} pos="0 -0.005 0">
  <joint name="{{ name }}" type="slide" axis="0 -1 0" range="0 0.11" frictionloss="1.5" damping="8" armature="0.3"/>
  {{ box((0, 0, 0.6), (width - 1.8, depth - 0.2, 0.8), tint(PINE)) }}{{ walls(width - 1.6, depth, 0.3, 5, 0.5, tint(PINE)) }}
  {{ box((0, -depth / 2 + 0.1, 3.6), (width - 0.4, 0.6, 6.6), tint(PINE)) }}
  {{ box((0, -depth / 2 - 3.5, 4), (7, 1, 2), tint(DARK)) }}
  {% for side in (-1, 1) %}{{ box((side * 3.2, -depth / 2 - 1.5, 4), (0.6, 3, 1), tint(DARK)) }}{% endfor %}
</body>
{% endmacro %}

{# In pictures a moving part has no name, so that it counts as its thing. #}
{% macro part(name) %}{% if not data.drawn %}name="{{ name }} part"{% endif %}{% endmacro %}
