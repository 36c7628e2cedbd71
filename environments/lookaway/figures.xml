{% import "furniture.xml" as f %}
{% set SKINS = ((0.9, 0.77, 0.69), (0.5, 0.41, 0.34), (0.78, 0.66, 0.56)) %}
{% set HAIRS = ((0.3, 0.25, 0.2), (0.09, 0.08, 0.08), (0.55, 0.47, 0.36)) %}

{# From the hips up, without arms. `shirt` is a geom's attributes. #}
{% macro bust(shirt, look, has_long_hair) %}
{% set skin, hair = v(SKINS[look % 3], 1), v(HAIRS[look % 3], 1) %}
<geom type="mesh" mesh="{{ rounded((0.17, 0.1, 0.25), 0.08) }}" pos="0 0 0.24" {{ shirt }}/><geom type="capsule" fromto="-0.15 0 0.44 0.15 0 0.44" size="0.06" {{ shirt }}/>
<geom type="capsule" fromto="0 0 0.48 0 0 0.55" size="0.042" rgba="{{ skin }}"/>
{% call f.place((0, 0, 0.64)) %}
  <geom type="ellipsoid" size="0.086 0.096 0.113" rgba="{{ skin }}"/><geom type="ellipsoid" pos="0 -0.096 -0.012" size="0.013 0.018 0.021" rgba="{{ skin }}"/>
  <geom type="capsule" fromto="-0.02 -0.079 -0.055 0.02 -0.079 -0.055" size="0.006" rgba="0.5 0.38 0.36 1"/>
  {% for x in (-0.033, 0.033) %}<geom type="ellipsoid" pos="{{ x }} -0.082 0.016" size="0.016 0.01 0.01" rgba="0.97 0.97 0.97 1"/><geom type="sphere" pos="{{ x }} -0.088 0.016" size="0.0075" rgba="0.08 0.07 0.07 1"/>{% endfor %}
  <geom type="ellipsoid" pos="0 0.012 0.05" size="0.094 0.1 0.08" rgba="{{ hair }}"/>
  {% if has_long_hair %}<geom type="ellipsoid" pos="0 0.04 -0.035" size="0.11 0.085 0.15" rgba="{{ hair }}"/>{% endif %}
{% endcall %}
{% endmacro %}

{# It stands on its origin, and its shirt or dress takes a paint. #}
{% macro person(legs, look, has_dress) %}
{% set skin = v(SKINS[look % 3], 1) %}
{% call f.place((0, 0, legs)) %}
  {{ bust('group="1"', look, has_dress) }}
  {% if has_dress %}<geom type="mesh" mesh="{{ lathe(((0, -0.5 * legs), (0.26, -0.5 * legs), (0.25, -0.47 * legs), (0.15, 0.08), (0, 0.08))) }}" group="1"/>{% endif %}
  {% for side in (-1, 1) %}
  <geom type="capsule" fromto="{{ side * 0.19 }} 0 0.43 {{ side * 0.225 }} 0 0.17" size="0.05" group="1"/><geom type="capsule" fromto="{{ side * 0.225 }} 0 0.17 {{ side * 0.225 }} -0.06 -0.02" size="0.042" group="1"/>
  <geom type="ellipsoid" pos="{{ side * 0.225 }} -0.08 -0.08" size="0.034 0.04 0.052" rgba="{{ skin }}"/>
  <geom type="capsule" fromto="{{ side * 0.085 }} 0 -0.02 {{ side * 0.1 }} 0 {{ 0.1 - legs }}" size="{{ 0.05 if has_dress else 0.072 }}" rgba="{{ skin if has_dress else '0.24 0.25 0.29 1' }}"/>
  <geom type="ellipsoid" pos="{{ side * 0.1 }} -0.05 {{ 0.04 - legs }}" size="0.055 0.12 0.042" rgba="0.14 0.13 0.13 1"/>
  {% endfor %}
{% endcall %}
{% endmacro %}

{# What the camera turns to: a wall that faces -y. #}
{% macro other_side() %}
{% call f.place((0.6, 0, 1.5)) %}{{ f.window(0.55, 0.5, 3) }}{% endcall %}
{% call f.place((-0.7, 0, 1.6)) %}{{ f.picture(0.35, 0.26, "landscape", 7) }}{% endcall %}
{% call f.place((-0.5, -0.5, 0)) %}{{ f.sofa(0.85, f.QUIET[theme]) }}{% endcall %}
{% call f.place((0.95, -0.4, 0)) %}{{ f.pot_plant(1.0, 4) }}{% endcall %}
{% call f.place((-1.9, -0.16, 0)) %}{{ f.bookcase(0.35, 5, 20) }}{% endcall %}
{% call f.place((1.75, -0.02, 1.7)) %}{{ f.clock(0.17) }}{% endcall %}
{% endmacro %}
