{% import "furniture.xml" as f %}
{% set DARK, PALE = (0.16, 0.16, 0.18), (0.9, 0.89, 0.86) %}

{{ f.daylight((-1.5, -3.0, 3.3), (0, 0, 0.7), cutoff=50) }}
<light pos="1 -3.5 3" dir="1 0 -0.7" cutoff="60" exponent="1" diffuse="0.3 0.29 0.27"/>
{% set wall = (surface("bricks", (0.62, 0.5, 0.45), metres=1.3), surface("planks", (0.62, 0.56, 0.49), metres=1.8), surface("tiles", (0.52, 0.55, 0.58), metres=3.2))[theme] %}
{{ f.room((-3.4, -6), (3.6, 1.3), surface("planks", (0.6, 0.55, 0.5), metres=2.4), wall, 3.4) }}
<geom pos="0 -0.2 0.004" size="1.7 1.0 0.004" material="{{ surface('rug', f.QUIET[(0, 4, 1)[theme]]) }}"/>
{% for chair in range(4) %}{% call f.place((0.68 * (chair - 1.5), 0, 0)) %}
  {{ f.block((0, -0.04, 0.42), (0.25, 0.24, 0.045), PALE, 0.04) }}{{ f.block((0, 0.18, 0.74), (0.25, 0.04, 0.27), PALE, 0.038) }}
  {% for x in (-0.21, 0.21) %}{% for y in (-0.22, 0.17) %}{{ f.timber((x, y, 0.2), (0.018, 0.018, 0.2)) }}{% endfor %}{% endfor %}
{% endcall %}{% endfor %}
{% call f.place((0, -0.72, 0)) %}{{ f.table(0.72, 0.17, 0.335) }}{% endcall %}

{% call f.place((0, 1.3, 1.98)) %}{{ f.block((0, -0.02, 0), (0.62, 0.02, 0.17), DARK) }}{{ f.sign((0, -0.04, 0), 0.58, 0.14, ("ROUND TABLE", "OPEN FORUM", "STUDIO TALK")[theme], DARK, PALE) }}{% endcall %}
{% for x in (-1.25, 1.25) %}{% call f.place((x, 1.3, 1.8)) %}{{ f.picture(0.32, 0.26, seed=loop.index) }}{% endcall %}{% endfor %}
{% for x in (-0.5, 0.5) %}{% call f.place((x, 1.3, 1.38)) %}{{ f.shelf(0.4, loop.index) }}{% endcall %}{% endfor %}
{% call f.place((-2.1, 1.14, 0)) %}{{ f.bookcase(0.4, 6, 4) }}{% endcall %}
{% call f.place((2.15, 1.14, 0)) %}{{ f.bookcase(0.4, 6, 11) }}{% endcall %}
{% call f.place((1.72, 0.3, 0)) %}{{ f.pot_plant(1.0) }}{% endcall %}

{# The side of the studio: a camera on its tripod. #}
{% call f.place((3.6, -3.6, 0), -90) %}
  {% call f.place((0.7, 0, 1.5)) %}{{ f.window(0.55, 0.5) }}{% endcall %}
  {{ f.sign((-0.8, -0.01, 1.9), 0.3, 0.1, "QUIET PLEASE") }}
  {% call f.place((-1.3, -0.26, 0)) %}{{ f.cabinet(0.6, 0.8, f.QUIET[4]) }}{% endcall %}
  {% call f.place((-0.2, -0.8, 1.25), -50) %}
    {{ f.block((0, 0, 0.1), (0.1, 0.2, 0.11), DARK, 0.02) }}<geom type="cylinder" pos="0 -0.28 0.1" euler="90 0 0" size="0.075 0.1" rgba="0.1 0.1 0.1 1" material="glossy"/>
    {% for x, y in ((0.4, 0.25), (-0.4, 0.25), (0, -0.45)) %}<geom type="capsule" fromto="0 0 0 {{ x }} {{ y }} -1.25" size="0.018" rgba="0.3 0.3 0.33 1"/>{% endfor %}
  {% endcall %}
{% endcall %}

{# A figure's origin is between its hips. Its limbs are stretched between its joints for each frame. #}
{% for person, shirt, skin, hair, trousers in (
  ("red", (0.86, 0.07, 0.09), (0.9, 0.76, 0.67), (0.3, 0.24, 0.19), (0.25, 0.27, 0.32)),
  ("green", (0.06, 0.66, 0.2), (0.5, 0.39, 0.31), (0.09, 0.08, 0.08), (0.6, 0.57, 0.5)),
  ("blue", (0.08, 0.28, 0.92), (0.78, 0.64, 0.52), (0.68, 0.68, 0.68), (0.17, 0.17, 0.18))) %}
{% set shirt, skin, hair, trousers = v(shirt, 1), v(skin, 1), v(hair, 1), v(trousers, 1) %}
<body name="{{ person }}" mocap="true">
  <geom type="mesh" mesh="{{ rounded((0.165, 0.1, 0.235), 0.085) }}" pos="0 0 0.265" rgba="{{ shirt }}"/>
  <geom type="capsule" fromto="-0.15 0 0.44 0.15 0 0.44" size="0.062" rgba="{{ shirt }}"/>
  <geom type="ellipsoid" pos="0 0 0.02" size="0.175 0.12 0.1" rgba="{{ trousers }}"/>
  <geom type="capsule" fromto="0 0 0.48 0 0 0.56" size="0.043" rgba="{{ skin }}"/>
  {% for side in ("left", "right") %}
  <geom name="{{ person }} {{ side }} arm upper" type="capsule" size="0.05 0.1" rgba="{{ shirt }}"/>
  <geom name="{{ person }} {{ side }} arm lower" type="capsule" size="0.044 0.1" rgba="{{ shirt }}"/>
  <geom name="{{ person }} {{ side }} hand" type="ellipsoid" size="0.042 0.04 0.052" rgba="{{ skin }}"/>
  <geom name="{{ person }} {{ side }} leg upper" type="capsule" size="0.075 0.1" rgba="{{ trousers }}"/>
  <geom name="{{ person }} {{ side }} leg lower" type="capsule" size="0.056 0.1" rgba="{{ trousers }}"/>
  <geom name="{{ person }} {{ side }} shoe" type="ellipsoid" size="0.05 0.12 0.042" rgba="0.92 0.92 0.9 1"/>
  {% endfor %}
  <body name="{{ person }} head">
    <geom type="ellipsoid" size="0.088 0.098 0.115" rgba="{{ skin }}"/>
    <geom type="ellipsoid" pos="0 -0.098 -0.012" size="0.014 0.02 0.022" rgba="{{ skin }}"/>
    <geom type="capsule" fromto="-0.022 -0.08 -0.056 0.022 -0.08 -0.056" size="0.006" rgba="0.5 0.34 0.32 1"/>
    {% for x in (-1, 1) %}
    <geom type="ellipsoid" pos="{{ x * 0.034 }} -0.083 0.016" size="0.017 0.01 0.011" rgba="0.97 0.97 0.97 1"/><geom type="sphere" pos="{{ x * 0.034 }} -0.089 0.016" size="0.008" rgba="0.08 0.07 0.07 1"/>
    <geom type="ellipsoid" pos="{{ x * 0.088 }} 0 0" size="0.01 0.015 0.024" rgba="{{ skin }}"/>
    {% if person == "blue" %}<geom type="mesh" mesh="{{ hoop(0.025, 0.004) }}" pos="{{ x * 0.035 }} -0.1 0.016" euler="90 0 0" rgba="0.1 0.1 0.1 1"/>{% endif %}
    {% endfor %}
    <geom type="ellipsoid" pos="0 0.032 {{ -0.03 if person == 'red' else 0.015 }}" size="{{ '0.105 0.092 0.14' if person == 'red' else '0.092 0.088 0.098' }}" rgba="{{ hair }}"/>
    {% if person == "green" %}<geom type="ellipsoid" pos="0 -0.032 -0.078" size="0.066 0.058 0.048" rgba="{{ hair }}"/>{% endif %}
    <geom type="ellipsoid" pos="0 0.012 0.075" size="0.098 0.1 0.075" rgba="0.22 0.22 0.25 1"/>
    <geom type="ellipsoid" pos="0 -0.135 0.072" size="0.08 0.095 0.03" rgba="0.98 0.85 0.05 1"/>
  </body>
</body>
{% endfor %}

{% for copy in (0, 1) %}
<body name="ball {{ copy }}" mocap="true"><geom type="sphere" size="0.085" group="1" material="glossy"/></body>
<body name="book {{ copy }}" mocap="true">
  {% for y in (-0.018, 0.018) %}<geom pos="0 {{ y }} 0" size="0.07 0.003 0.085" group="1"/>{% endfor %}
  <geom type="cylinder" pos="-0.062 0 0" size="0.021 0.085" group="1"/>{{ f.block((0.003, 0, 0), (0.062, 0.015, 0.082), PALE) }}
</body>
{% endfor %}
