{# Solids in centimetres, by their centres and whole sizes. `more` is further attributes; group 1 takes the thing's colour. #}
{% set PAINTED = 'group="1" material="glossy"' if data.drawn else "" %}

{% macro cm(numbers) %}{{ v(np.multiply(numbers, 0.01)) }}{% endmacro %}

{% macro tint(rgb, material="glossy") %}{% if data.drawn %}rgba="{{ v(rgb, 1) }}" material="{{ material }}"{% endif %}{% endmacro %}

{% macro box(at, size, more=PAINTED, turn=(0, 0, 0)) %}
<geom type="box" pos="{{ cm(at) }}" size="{{ cm(np.divide(size, 2)) }}" euler="{{ v(turn) }}" {{ more }}/>
{% endmacro %}

{% macro rod(form, start, end, across, more=PAINTED) %}
<geom type="{{ form }}" fromto="{{ cm(start) }} {{ cm(end) }}" size="{{ cm(across / 2) }}" {{ more }}/>
{% endmacro %}

{# Four walls about the z axis, by their outer size. #}
{% macro walls(width, depth, low, high, thick, more=PAINTED) %}
{% for side in (-1, 1) %}
{{ box((side * (width - thick) / 2, 0, (low + high) / 2), (thick, depth, high - low), more) }}
{{ box((0, side * (depth - thick) / 2, (low + high) / 2), (width - 2 * thick, thick, high - low), more) }}
{% endfor %}
{% endmacro %}

{# A disc on four studs half a millimetre proud, whose contacts are far cheaper and steadier than a cylinder's. #}
{% macro disc(across, height, more=PAINTED) %}
{{ rod("cylinder", (0, 0, 0.05), (0, 0, height), across, more) }}
{% if not data.drawn %}{% for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1)) %}
<geom type="sphere" pos="{{ cm((x * (across / 2 - 0.4), y * (across / 2 - 0.4), 0.3)) }}" size="0.003"/>
{% endfor %}{% endif %}
{% endmacro %}

{# One `Solid` of a generated thing. #}
{% macro solid_of(part) %}{% if (part.is_drawn if data.drawn else part.density) %}
<geom type="{{ part.form }}" pos="{{ cm(part.at) }}" xyaxes="{{ v(part.axes) }}"
  size="{{ cm(np.divide(part.size if part.form == 'box' else part.size[1:], 2)) }}"
  {% if data.drawn %}{{ tint(part.rgb) if part.rgb else PAINTED }}
  {% else %}density="{{ part.density * 1000 }}" {% if not part.is_drawn %}contype="0" conaffinity="0"{% endif %}{% endif %}/>
{% endif %}{% endmacro %}
