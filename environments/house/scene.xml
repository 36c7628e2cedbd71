{# A living room, a bedroom or a kitchen, by theme. #}
{% import "furniture.xml" as f %}
{% set WHITE, DARK, TURQUOISE = (0.93, 0.92, 0.89), (0.16, 0.16, 0.18), (0.03, 0.76, 0.8) %}

{{ f.daylight((-0.9, -2.4, 2.62), (0, 0.3, 0.4)) }}
<light pos="-0.5 -2.9 2.3" dir="-1 0 -0.6" cutoff="60" exponent="1" diffuse="0.3 0.29 0.27"/>
{% set floor = (surface("planks", (0.66, 0.56, 0.45), metres=2.2), surface("planks", (0.74, 0.7, 0.64), metres=2.2), surface("tiles", (0.72, 0.7, 0.66), metres=2.1))[theme] %}
{{ f.room((-3, -4.6), (2.7, 1), floor, surface("mottled", ((0.83, 0.8, 0.73), (0.76, 0.8, 0.78), (0.85, 0.83, 0.79))[theme], metres=2, strength=0.008)) }}
<geom pos="0 -0.45 0.004" size="1.5 0.85 0.004" material="{{ surface('rug', f.QUIET[(1, 0, 4)[theme]]) }}"/>
{% call f.place((0, -0.5, 0)) %}{{ f.table(0.93, 0.27, 0.4) }}{% endcall %}

{# The bench. #}
{% call f.place((0.13, 0.72, 0)) %}
  {{ f.table(0.68, 0.22, 0.41) }}
  <geom pos="0 0 0.435" size="0.66 0.21 0.025" material="{{ surface('fabric', (0.74, 0.72, 0.68), solid=true) }}"/>
  {% for x in (-0.33, 0.3) %}<geom pos="{{ x }} 0 0.13" size="0.22 0.16 0.13" material="{{ surface('bricks', (0.6, 0.53, 0.44), solid=true) }}"/>{% endfor %}
{% endcall %}

{# The sideboard. Its two drawers slide out of the top row. #}
{% call f.place((-1.11, 0.74, 0)) %}
  {{ f.cabinet(0.53, 0.57, f.QUIET[(3, 5, 2)[theme]], 2, 0.25) }}
  {{ f.block((0, 0.01, 0.69), (0.53, 0.24, 0.09), DARK) }}
  {{ f.timber((0, -0.01, 0.795), (0.55, 0.275, 0.015)) }}
  {% call f.place((-0.36, 0.08, 0.81)) %}{{ f.clutter(0.16, 3) }}{% endcall %}
  {% call f.place((0.38, 0.08, 0.81)) %}{{ f.pot_plant(0.3) }}{% endcall %}
{% endcall %}
{% for drawer in ("left drawer", "right drawer") %}
<body name="{{ drawer }}" mocap="true">
  {{ f.block((0, 0, -0.02), (0.23, 0.22, 0.02), TURQUOISE) }}
  {% for side in (-1, 1) %}
  {{ f.block((side * 0.228, 0, 0.02), (0.004, 0.22, 0.03), TURQUOISE) }}{{ f.timber((side * 0.24, 0, -0.01), (0.008, 0.225, 0.065)) }}
  {% endfor %}
  {{ f.block((0, -0.245, -0.01), (0.254, 0.012, 0.075), f.QUIET[(3, 5, 2)[theme]]) }}
  {{ f.block((0, -0.268, -0.01), (0.06, 0.008, 0.009), DARK) }}
</body>
{% endfor %}

{% set shade = lathe(((0.15, -0.11), (0.1, 0.11), (0, 0.11))) %}
{% call f.place((-1.11, 0.8, 1.3)) %}
  <geom name="table lamp" type="mesh" mesh="{{ shade }}" rgba="0.42 0.41 0.4 1"/>
  <geom type="mesh" mesh="{{ lathe(((0, 0), (0.07, 0), (0.095, 0.1), (0.06, 0.2), (0.015, 0.26), (0.012, 0.42))) }}" pos="0 0 -0.49" rgba="{{ v(WHITE, 1) }}" material="glossy"/>
  <light name="table lamp" pos="0 -0.15 0.25" dir="0 0 -1" cutoff="80" exponent="1" attenuation="0.7 0 1.5" diffuse="0 0 0"/>
{% endcall %}
{% call f.place((0.13, 0.84, 1.38)) %}
  <geom name="wall lamp" type="mesh" mesh="{{ shade }}" rgba="0.42 0.41 0.4 1"/>
  <geom type="capsule" fromto="0 0 -0.05 0 0.02 -0.2" size="0.012" rgba="{{ v(DARK, 1) }}"/><geom type="capsule" fromto="0 0.02 -0.2 0 0.15 -0.22" size="0.012" rgba="{{ v(DARK, 1) }}"/>
  <geom type="cylinder" pos="0 0.15 -0.22" euler="90 0 0" size="0.05 0.01" rgba="{{ v(DARK, 1) }}"/>
  <light name="wall lamp" pos="0 -0.15 0.25" dir="0 0 -1" cutoff="80" exponent="1" attenuation="0.7 0 1.5" diffuse="0 0 0"/>
{% endcall %}
{% for x in (-0.36, 0.6) %}{% call f.place((x, 1, 1.42)) %}{{ f.picture(0.15, 0.2, ("print", "landscape")[(loop.index + theme) % 2], loop.index) }}{% endcall %}{% endfor %}

{# The doorway, and a door that is hinged on its right. #}
{% call f.place((1.3, 1, 0)) %}
  {{ f.face((0, -0.004, 1.0), 0.38, 1.0, surface("mottled", (0.2, 0.19, 0.19))) }}{{ f.face((0, -0.007, 0.2), 0.38, 0.2, surface("planks", (0.33, 0.29, 0.25))) }}
  {% for x in (-0.42, 0.42) %}{{ f.block((x, -0.02, 1.02), (0.04, 0.02, 1.02), WHITE) }}{% endfor %}
  {{ f.block((0, -0.02, 2.04), (0.46, 0.02, 0.04), WHITE) }}
{% endcall %}
<body name="door" mocap="true">
  {{ f.block((-0.38, 0, 1.0), (0.378, 0.02, 0.995), np.multiply(TURQUOISE, 0.8)) }}
  {% for z, half in ((0.48, 0.3), (1.42, 0.42)) %}{{ f.block((-0.38, 0, z), (0.25, 0.028, half), np.multiply(TURQUOISE, 0.88), 0.02) }}{% endfor %}
  {{ f.block((-0.66, 0, 1.0), (0.06, 0.05, 0.01), (0.75, 0.75, 0.77), material="glossy") }}
</body>

{# The rest of the room. #}
{% call f.place((-2.12, 0.84, 0)) %}{{ f.bookcase(0.36, 5) if theme < 2 else f.cabinet(0.4, 0.88, WHITE, 2, 0.15) }}{% endcall %}
{% if theme == 2 %}{% for z in (1.25, 1.6) %}{% call f.place((-2.12, 1, z)) %}{{ f.shelf(0.38, loop.index) }}{% endcall %}{% endfor %}{% endif %}
{% call f.place((2.2, 0.65, 0)) %}{{ f.pot_plant(1.1, 2) }}{% endcall %}
{% call f.place((2.15, 1, 1.5)) %}{{ f.clock(0.16) }}{% endcall %}
{% call f.place((-1.5, -0.55, 0), 75) %}{{ f.chair() }}{% endcall %}
{% call f.place((-3, -2.9, 0), 90) %}
  {% call f.place((0, 0, 1.6)) %}{{ f.window(0.6, 0.45) }}{% endcall %}
  {% call f.place((1.3, 0, 1.5)) %}{{ f.picture(0.25, 0.3, seed=5) }}{% endcall %}
  {% call f.place((-1.4, -0.3, 0)) %}{{ f.pot_plant(0.9, 3) }}{% endcall %}
  {% if theme == 0 %}{% call f.place((0, -0.5, 0)) %}{{ f.sofa(0.95, f.QUIET[0]) }}{% endcall %}
  {% elif theme == 1 %}
  {{ f.timber((0, -0.04, 0.5), (0.78, 0.03, 0.5)) }}{{ f.block((0, -1.0, 0.33), (0.75, 0.95, 0.18), WHITE, 0.07) }}{{ f.block((0, -1.3, 0.36), (0.77, 0.68, 0.18), f.QUIET[1], 0.07) }}
  {% for x in (-0.36, 0.36) %}{{ f.block((x, -0.33, 0.56), (0.3, 0.2, 0.06), WHITE, 0.055) }}{% endfor %}
  {% else %}
  {% call f.place((0, -0.3, 0)) %}{{ f.cabinet(1.0, 0.86, WHITE, 4, 0.3) }}{% endcall %}{{ f.block((0, -0.3, 0.893), (0.3, 0.2, 0.004), (0.5, 0.52, 0.55), material="glossy") }}
  <geom type="mesh" mesh="{{ hoop(0.09, 0.012) }}" pos="0 -0.16 0.92" euler="0 90 0" rgba="0.7 0.7 0.73 1" material="glossy"/>
  {% endif %}
{% endcall %}

{% for prefix in ("", "stray ") %}
<body name="{{ prefix }}bottle" mocap="true">
  <geom type="mesh" mesh="{{ lathe(((0, 0), (0.052, 0), (0.056, 0.02), (0.056, 0.22), (0.045, 0.26), (0.024, 0.285), (0, 0.285))) }}" group="1" material="glossy"/>
  <geom type="cylinder" pos="0 0 0.3" size="0.026 0.017" rgba="0.8 0.8 0.82 1" material="glossy"/>
</body>
<body name="{{ prefix }}box" mocap="true">
  <geom pos="0 0 0.14" size="0.056 0.035 0.14" group="1"/>{{ f.sign((0, -0.035, 0.075), 0.04, 0.022, "OATS") }}
</body>
<body name="{{ prefix }}book" mocap="true">
  {% for y in (-0.024, 0.024) %}<geom pos="0 {{ y }} 0.135" size="0.06 0.004 0.135" group="1"/>{% endfor %}
  <geom type="cylinder" pos="-0.045 0 0.135" size="0.028 0.135" group="1"/>
  {{ f.block((0.01, 0, 0.135), (0.045, 0.02, 0.131), WHITE) }}{{ f.sign((0, -0.028, 0.07), 0.04, 0.014, "POEMS") }}
</body>
{% endfor %}
{% for bag in ("blue bag", "purple bag") %}
<body name="{{ bag }}" mocap="true">
  <geom type="mesh" mesh="{{ rounded((0.2, 0.09, 0.05), 0.035) }}" pos="0 0 0.05" group="1"/>
  {% for side in (-1, 1) %}
  <geom pos="0 {{ side * 0.083 }} 0.135" size="0.197 0.006 0.095" group="1"/><geom pos="{{ side * 0.194 }} 0 0.135" size="0.006 0.085 0.095" group="1"/>
  <geom type="mesh" mesh="{{ hoop(0.075, 0.007) }}" pos="0 {{ side * 0.093 }} {{ 0.19 + side * 0.04 }}" euler="90 0 0" rgba="0.85 0.8 0.7 1"/>
  {% endfor %}
</body>
{% endfor %}
<body name="hand" mocap="true">
  <geom type="ellipsoid" pos="0 -0.04 0" size="0.045 0.065 0.025" rgba="0.82 0.68 0.58 1"/>
  {% for x in (-0.03, -0.01, 0.01, 0.03) %}<geom type="capsule" fromto="{{ x }} 0 0.005 {{ x * 1.2 }} 0.06 -0.02" size="0.01" rgba="0.82 0.68 0.58 1"/>{% endfor %}
  <geom name="sleeve" type="capsule" size="0.04 0.1" rgba="0.4 0.42 0.46 1"/>
</body>
