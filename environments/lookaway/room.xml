{# A lounge, a library or a loft, by theme. They share no arrangement, so that one cannot pass for another. #}
{% import "furniture.xml" as f %}{% import "figures.xml" as p %}
{% set DARK, WHITE = (0.16, 0.16, 0.18), (0.93, 0.92, 0.89) %}

{{ f.daylight((-1.4, -3.2, 2.95), (0, 0, 0.7), cutoff=66) }}
<light pos="0.8 -3.8 2.8" dir="1 -0.1 -0.6" cutoff="60" exponent="1" diffuse="0.3 0.29 0.27"/>
{% set floor = (surface("planks", (0.66, 0.57, 0.47), metres=2.4), surface("tiles", (0.7, 0.69, 0.66), metres=2.6), surface("planks", (0.5, 0.47, 0.44), metres=3))[theme] %}
{% set wall = (surface("mottled", (0.84, 0.81, 0.74), metres=2, strength=0.008), surface("mottled", (0.72, 0.76, 0.74), metres=2, strength=0.008), surface("bricks", (0.66, 0.56, 0.51), metres=1.4))[theme] %}
{{ f.room((-3.6, -6.5), (3.6, 1.1), floor, wall, 3.1) }}
<geom pos="0 {{ (-0.35, -0.2, -0.6)[theme] }} 0.004" size="{{ (2.05, 2.2, 1.5)[theme] }} 0.8 0.004" material="{{ surface('rug', f.QUIET[(0, 1, 4)[theme]]) }}"/>
{% if theme == 0 %}
  {% for x in (-1.5, 1.5) %}{% call f.place((x, 1.1, 1.85)) %}{{ f.window(0.55, 0.55, loop.index) }}{% endcall %}{% endfor %}
  {% call f.place((0, 1.1, 2.2)) %}{{ f.picture(0.5, 0.3, seed=1) }}{% endcall %}{% call f.place((0, 1.1, 1.5)) %}{{ f.shelf(0.65, 2) }}{% endcall %}
  {% call f.place((-2.65, 0.94, 0)) %}{{ f.bookcase(0.38, 6, 4) }}{% endcall %}
  {% call f.place((2.5, 0.5, 0)) %}{{ f.pot_plant(1.3) }}{% endcall %}{% call f.place((2.65, 1.08, 2.1)) %}{{ f.clock(0.2) }}{% endcall %}
{% elif theme == 1 %}
  {% for x in (-2.5, 1.7, 2.55) %}{% call f.place((x, 0.94, 0)) %}{{ f.bookcase(0.41, 7, 8 * loop.index) }}{% endcall %}{% endfor %}
  {% for x, z in ((-1.55, 2.15), (-0.85, 1.85), (0.75, 2.2)) %}{% call f.place((x, 1.1, z)) %}{{ f.picture(0.24, 0.32, ("print", "landscape")[loop.index % 2], loop.index) }}{% endcall %}{% endfor %}
  {% call f.place((-0.05, 1.08, 2.25)) %}{{ f.clock(0.24) }}{% endcall %}{% call f.place((0.3, 1.1, 1.45)) %}{{ f.shelf(0.7, 5) }}{% endcall %}
{% else %}
  {% call f.place((-0.3, 1.1, 1.95)) %}{{ f.window(1.0, 0.5, 5) }}{% endcall %}
  {% for z in (1.5, 1.95, 2.4) %}{% call f.place((-2.25, 1.1, z)) %}{{ f.shelf(0.6, loop.index) }}{% endcall %}{% endfor %}
  {% call f.place((1.55, 1.1, 2.0)) %}{{ f.picture(0.45, 0.45, seed=6) }}{% endcall %}{{ f.sign((2.6, 1.09, 2.1), 0.3, 0.12, "STUDIO 4", DARK, WHITE) }}
  {% call f.place((2.6, 0.8, 0)) %}{{ f.cabinet(0.45, 0.9, f.QUIET[4]) }}{% call f.place((0, 0, 0.93)) %}{{ f.clutter(0.42, 9) }}{% endcall %}{% endcall %}
  {% call f.place((-2.5, 0.45, 0)) %}{{ f.pot_plant(1.1, 2) }}{% endcall %}
{% endif %}
{% call f.place((3.6, -4.3, 0), -90) %}{{ p.other_side() }}{% endcall %}

{# A second armchair and lamp are for frames in which something is replaced. #}
{% for copy in (0, 1) %}
<body name="armchair {{ copy }}" mocap="true">
  <geom type="mesh" mesh="{{ rounded((0.25, 0.28, 0.14), 0.05) }}" pos="0 -0.03 0.28" group="1"/><geom type="mesh" mesh="{{ rounded((0.26, 0.08, 0.33), 0.07) }}" pos="0 0.22 0.58" group="1"/>
  {% for side in (-1, 1) %}<geom type="mesh" mesh="{{ rounded((0.055, 0.29, 0.22), 0.05) }}" pos="{{ side * 0.25 }} 0 0.37" group="1"/>
  {% for y in (-0.24, 0.24) %}{{ f.timber((side * 0.24, y, 0.08), (0.022, 0.022, 0.08), f.WALNUT) }}{% endfor %}{% endfor %}
</body>
<body name="lamp {{ copy }}" mocap="true">
  <geom type="mesh" mesh="{{ lathe(((0, 1.12), (0.29, 1.12), (0.285, 1.14), (0.12, 1.5), (0, 1.5))) }}" group="1"/>
  <geom type="mesh" mesh="{{ lathe(((0, 0), (0.17, 0), (0.16, 0.03), (0.018, 0.05), (0.016, 1.15))) }}" rgba="{{ v(DARK, 1) }}" material="glossy"/>
</body>
{% endfor %}
<body name="chest 0" mocap="true">
  <geom pos="0 0 0.62" size="0.21 0.17 0.54" group="1"/>{{ f.timber((0, 0, 1.172), (0.225, 0.185, 0.012)) }}
  {% for level in range(5) %}<geom pos="0 -0.17 {{ 0.2 + 0.21 * level }}" size="0.19 0.012 0.094" group="1"/><geom type="sphere" pos="0 -0.195 {{ 0.2 + 0.21 * level }}" size="0.016" rgba="{{ v(WHITE, 1) }}"/>{% endfor %}
  {% for x in (-0.18, 0.18) %}{{ f.timber((x, -0.13, 0.04), (0.02, 0.02, 0.04), f.WALNUT) }}{% endfor %}
</body>
<body name="vase 0" mocap="true">
  <geom type="mesh" mesh="{{ lathe(((0, 0), (0.1, 0), (0.17, 0.14), (0.2, 0.32), (0.16, 0.48), (0.07, 0.6), (0.06, 0.72), (0.1, 0.8), (0, 0.78))) }}" group="1"/>
  {% for stem in range(5) %}<body pos="0 0 0.7" euler="0 {{ 8 * (stem - 2) }} 0"><geom type="capsule" fromto="0 0 0 0 0 0.4" size="0.005" rgba="0.45 0.4 0.33 1"/><geom type="ellipsoid" pos="0 0 0.46" size="0.025 0.025 0.12" rgba="0.88 0.84 0.74 1"/></body>{% endfor %}
</body>
{% for name, legs, has_dress in (("man", 0.98, false), ("woman", 0.88, true), ("boy", 0.62, false), ("girl", 0.56, true)) %}
<body name="{{ name }} 0" mocap="true">{{ p.person(legs, theme + loop.index, has_dress) }}</body>
{% endfor %}
