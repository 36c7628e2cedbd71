{% import "furniture.xml" as f %}
{% from "solids.xml" import box, cm %}
{# The wrist cameras see things nearer than the shared model allows. #}
</worldbody><visual><map znear="0.025" zfar="30"/></visual><worldbody>

{{ f.daylight((-0.35, -0.6, 1.8), (0, 0.2, 0), 0.4, 40) }}
{% include "bench.xml" %}

{# The printed mat. #}
{{ box((0, 20, 0), (80, 49, 0.04), 'rgba="0.8 0.83 0.8 1"') }}
{% for x in range(-35, 36, 5) %}{{ box((x, 20, 0), (0.12 if x % 10 else 0.2, 40, 0.07), 'rgba="0.5 0.55 0.55 1"' if x % 10 else 'rgba="0.2 0.25 0.28 1"') }}{% endfor %}
{% for y in range(0, 41, 5) %}{{ box((0, y, 0), (70, 0.12 if y % 10 else 0.2, 0.07), 'rgba="0.5 0.55 0.55 1"' if y % 10 else 'rgba="0.2 0.25 0.28 1"') }}{% endfor %}
{% macro label(x, y, width, height, text) %}
{{ box((x, y, 0), (width, height, 0.05), 'material="' ~ surface("sign", (0.8, 0.83, 0.8), text=text, aspect=width / height, gloss=0.05) ~ '"') }}
{% endmacro %}
{% for x in range(-30, 31, 10) %}
{{ label(x, -2.2, 6.5, 3.2, "x=" ~ x) }}{{ label(x, 42.2, 6.5, 3.8, "x=" ~ x) }}
{% for y in range(0, 31, 10) %}{{ label(x + 2.4, y + 1.05, 4.4, 1.8, x ~ "," ~ y) }}{% endfor %}
{% endfor %}
{% for y in range(0, 41, 10) %}{% for x in (-37.6, 37.6) %}{{ label(x, y, 4.8, 3, "y=" ~ y) }}{% endfor %}{% endfor %}

{# The workshop, all of it beyond the arms' reach. #}
{% call f.place((0, 0, -0.75)) %}
  {{ f.room((-2, -2.2), (2, 0.62), surface("tiles", (0.6, 0.6, 0.6), metres=2.4), surface("bricks", (0.84, 0.82, 0.79), metres=1.1)) }}
  {% for x in (-0.64, 0.64) %}{% for y in (0, 0.54) %}{{ f.timber((x, y, 0.355), (0.028, 0.028, 0.355)) }}{% endfor %}{% endfor %}
  {% call f.place((1.25, 0.36, 0)) %}{{ f.cabinet(0.42, 0.7, f.QUIET[0]) }}{% endcall %}
  {% call f.place((-1.25, 0.62, 1.3)) %}{{ f.window(0.36, 0.4) }}{% endcall %}
{% endcall %}
{% call f.place((0, 0.61, 0.3)) %}
  {{ f.face((0, 0, 0), 0.68, 0.3, surface("pegboard", (0.56, 0.6, 0.63), metres=0.4)) }}
  {% for tool in range(11) %}{% set length = 0.04 + 0.04 * chance("tool", tool) %}
  <body pos="{{ -0.55 + tool * 0.11 }} -0.012 {{ -0.19 + 0.2 * (tool % 2) }}">
    {{ f.block((0, 0, 0), (0.006, 0.004, length), (0.75, 0.76, 0.78)) }}
    {% if tool % 3 %}<geom type="capsule" pos="0 0 {{ length }}" size="0.011 0.03" rgba="{{ v(f.QUIET[tool % 5], 1) }}"/>
    {% else %}{{ f.block((0, 0, length), (0.035, 0.01, 0.013), (0.17, 0.18, 0.2)) }}{% endif %}
  </body>
  {% endfor %}
{% endcall %}
{% call f.place((-0.58, 0.53, 0)) %}{{ f.pot_plant(0.16) }}{% endcall %}
{% call f.place((0.55, 0.54, 0), -8) %}{{ f.block((0, 0, 0.03), (0.08, 0.04, 0.03), f.QUIET[4], 0.008) }}{{ f.sign((0, -0.04, 0.03), 0.05, 0.017, "PARTS") }}{% endcall %}
