{% import "furniture.xml" as f %}
{% set STEEL, DARK, PALE = (0.6, 0.62, 0.66), (0.17, 0.18, 0.2), (0.93, 0.93, 0.9) %}

{{ f.daylight((-1.2, -2.8, 2.95), (0, 0, 1.2), cutoff=48) }}
{{ f.room((-3.2, -5.5), (3, 0.5), surface("tiles", (0.6, 0.6, 0.58), metres=2.4), (surface("tiles", (0.8, 0.82, 0.8), metres=1.5), surface("bricks", (0.76, 0.72, 0.68), metres=1.2), surface("planks", (0.76, 0.73, 0.68), metres=2))[theme], 3) }}
{{ f.cabinet(1.5, 0.78, f.QUIET[(0, 5, 4)[theme]], 6, 0.3) }}

{# The frame, with a board that shows where each length of string holds the ball. #}
{% for x in (-0.5, 0.5) %}{{ f.block((x, 0.05, 1.37), (0.018, 0.018, 0.56), STEEL, material="glossy") }}{% endfor %}
{{ f.block((0, 0.03, 1.93), (0.53, 0.045, 0.02), STEEL, material="glossy") }}
<geom type="cylinder" pos="0 0 1.91" euler="90 0 0" size="0.035 0.03" rgba="{{ v(DARK, 1) }}"/>
{{ f.face((0, 0.12, 1.37), 0.48, 0.55, surface("tiles", PALE, count=10)) }}
{% for z, name in ((1.55, "SHORT"), (0.99, "LONG")) %}{{ f.block((0, 0.115, z), (0.48, 0.002, 0.003), DARK) }}{{ f.sign((-0.36, 0.11, z + 0.045), 0.1, 0.034, name) }}{% endfor %}
<body name="string" mocap="true"><geom name="string" type="capsule" size="0.004 0.1" rgba="{{ v(DARK, 1) }}"/></body>

{# The gravity panel. #}
{{ f.block((-0.85, 0.08, 1.27), (0.25, 0.09, 0.46), (0.36, 0.38, 0.42), 0.02) }}
{{ f.sign((-0.85, -0.012, 1.665), 0.2, 0.04, "GRAVITY", (0.36, 0.38, 0.42), PALE) }}
{% for planet in ("Mars", "Earth", "Jupiter") %}{% set z = 1.52 - 0.2 * loop.index0 %}
<geom type="cylinder" pos="-0.95 -0.01 {{ z }}" euler="90 0 0" size="0.072 0.01" rgba="{{ v(STEEL, 1) }}"/>
<geom name="{{ planet }}" type="ellipsoid" pos="-0.95 -0.02 {{ z }}" size="0.06 0.02 0.06" rgba="0.25 0.26 0.27 1"/>
{{ f.sign((-0.745, -0.012, z), 0.11, 0.036, planet | upper) }}
{% endfor %}

{{ f.timber((0.83, 0, 0.83), (0.31, 0.09, 0.02)) }}
{% for bob, kilograms in (("red", 1), ("blue", 2), ("purple", 4)) %}
{{ f.sign((0.8 + 0.19 * (loop.index0 - 1), -0.092, 0.83), 0.05, 0.019, kilograms ~ " kg") }}
{% for copy in (0, 1) %}<body name="{{ bob }} {{ copy }}" mocap="true"><geom type="sphere" size="0.075" group="1" material="glossy"/></body>{% endfor %}
{% endfor %}

{% for z in (1.3, 1.66) %}{% call f.place((1.2, 0.5, z)) %}{{ f.shelf(0.48, loop.index) }}{% endcall %}{% endfor %}
{% call f.place((0.85, 0.5, 2.12)) %}{{ f.clock(0.14) }}{% endcall %}
{{ f.sign((-0.2, 0.49, 2.2), 0.5, 0.08, "THE SIMPLE PENDULUM") }}
{% call f.place((-1.5, 0.5, 1.75)) %}{{ f.picture(0.18, 0.26) }}{% endcall %}
{% call f.place((-1.33, 0.05, 0.81)) %}{{ f.pot_plant(0.42) }}{% endcall %}

{% call f.place((-3.2, -3.1, 0), 90) %}
  {% call f.place((-0.5, 0, 1.55)) %}{{ f.window(0.6, 0.45) }}{% endcall %}
  {% call f.place((0.9, -0.16, 0)) %}{{ f.bookcase(0.45, 5) }}{% endcall %}
  {% call f.place((-0.6, -0.5, 0)) %}{{ f.table(0.7, 0.35) }}{% endcall %}
{% endcall %}
