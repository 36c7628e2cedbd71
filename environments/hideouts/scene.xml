{# A table in a study, a kitchen or a workshop, by theme. #}
{% import "furniture.xml" as f %}
{% set WHITE, DARK, STEEL, FELT = (0.93, 0.92, 0.89), (0.16, 0.16, 0.18), (0.74, 0.75, 0.77), (0.03, 0.76, 0.8) %}
{% set CHEST = f.BIRCH if theme == 2 else f.WALNUT %}

{{ f.daylight((-0.9, -1.4, 2.6), (0, 0.1, 0.8), cutoff=55) }}
{% set wall = (surface("mottled", (0.82, 0.8, 0.73), metres=1.5), surface("tiles", (0.88, 0.88, 0.85), metres=0.8), surface("bricks", (0.66, 0.58, 0.53), metres=1.1))[theme] %}
{{ f.room((-2.2, -3), (2.3, 0.85), surface(("planks", "tiles", "planks")[theme], (0.62, 0.57, 0.5), metres=1.8), wall) }}
{% call f.place((0, 0.2, 0)) %}{{ f.table(0.74, 0.58) }}{% endcall %}
<geom pos="0 0.03 0.7505" size="0.63 0.36 0.0005" material="{{ surface('fabric', (0.8, 0.78, 0.73) if theme != 1 else (0.42, 0.42, 0.44), metres=0.5) }}"/>
{% for y in (-0.3, 0.36) %}{% for stitch in range(21) %}{{ f.block((0.06 * (stitch - 10), y, 0.751), (0.017, 0.005, 0.0005), (0.36, 0.34, 0.33) if theme != 1 else WHITE) }}{% endfor %}{% endfor %}

{% set side = 1 if theme == 1 else -1 %}
{% call f.place((side * 0.38, 0.68, 0.75)) %}{{ f.clutter(0.32, 1) }}{% endcall %}
{% call f.place((-side * 0.58, 0.62, 0.75)) %}{{ f.pot_plant(0.36) }}{% endcall %}
{% call f.place((-side * 0.2, 0.66, 0.75), 8 * side) %}
  {% if theme == 0 %}{% call f.place((0, 0, 0.1)) %}{{ f.clock(0.1) }}{% endcall %}{{ f.timber((0, 0, 0.012), (0.08, 0.04, 0.012)) }}
  {% else %}{{ f.block((0, 0, 0.07), (0.12, 0.06, 0.07), f.QUIET[(0, 3, 4)[theme]], 0.01) }}{{ f.sign((0, -0.06, 0.07), 0.085, 0.032, ("", "BREAD", "NAILS")[theme]) }}{% endif %}
{% endcall %}
{% for x in (-0.45, 0.05, 0.52) %}{% call f.place((x, 0.85, 1.16)) %}{{ f.picture(0.15, 0.1, ("print", "landscape")[(loop.index + theme) % 2], loop.index) }}{% endcall %}{% endfor %}
{% call f.place((-side * 1.2, 0.69, 0)) %}{{ f.bookcase(0.38, 4, 3) }}{% endcall %}
{% call f.place((side * 1.25, 0.6, 0)) %}{{ f.cabinet(0.42, 0.6, f.QUIET[theme]) }}{% call f.place((0, 0.05, 0.63)) %}{{ f.clutter(0.38, 8) }}{% endcall %}{% endcall %}
{% call f.place((side * 1.25, 0.85, 1.35)) %}{{ f.window(0.36, 0.36) }}{% endcall %}

{# A tray's origin is under its middle. Its lining is a raised pad, so that its walls hide little. #}
{% macro walls(half, height, z) %}{% for sign in (-1, 1) %}
<geom pos="0 {{ sign * half[1] }} {{ z }}" size="{{ half[0] + 0.004 }} 0.004 {{ height }}" {{ caller() }}/><geom pos="{{ sign * half[0] }} 0 {{ z }}" size="0.004 {{ half[1] }} {{ height }}" {{ caller() }}/>
{% endfor %}{% endmacro %}
{% for place in ("left", "middle", "right") %}
<body name="box {{ place }}" mocap="true">
  {% call walls((0.135, 0.096), 0.03, 0.03) %}group="1"{% endcall %}{{ f.block((0, 0, 0.02), (0.131, 0.092, 0.02), FELT) }}
</body>
<body name="box {{ place }} cover" mocap="true"><body pos="0 -0.1 0">
  {% call walls((0.138, 0.099), 0.024, 0.022) %}group="1"{% endcall %}<geom type="mesh" mesh="{{ rounded((0.143, 0.104, 0.008), 0.007) }}" pos="0 0 0.048" group="1"/>
  {{ f.block((0, -0.106, 0.008), (0.014, 0.004, 0.012), STEEL, 0.003, "glossy") }}
</body></body>
<body name="tin {{ place }}" mocap="true">
  <geom type="mesh" mesh="{{ lathe(((0, 0), (0.132, 0), (0.132, 0.004), (0.132, 0.052), (0.132, 0.056), (0.127, 0.056), (0.127, 0.03)), 32) }}" group="1"/>
  <geom type="mesh" mesh="{{ lathe(((0.128, 0.038), (0.127, 0.04), (0.12, 0.04), (0, 0.04)), 32) }}" rgba="{{ v(FELT, 1) }}"/>
  <geom type="mesh" mesh="{{ lathe(((0.13, 0), (0.136, 0.002), (0.136, 0.006), (0.13, 0.008)), 32) }}" rgba="{{ v(STEEL, 1) }}" material="glossy"/>
</body>
<body name="tin {{ place }} cover" mocap="true">
  <geom type="mesh" mesh="{{ lathe(((0, 0.05), (0.136, 0.05), (0.136, 0.054), (0.136, 0.096), (0.13, 0.102), (0.12, 0.104), (0, 0.112)), 32) }}" group="1"/>
  <geom type="sphere" pos="0 0 0.122" size="0.015" rgba="{{ v(STEEL, 1) }}" material="glossy"/>
</body>
<body name="drawer {{ place }}" mocap="true">
  {{ f.timber((0, 0.002, 0.118), (0.155, 0.11, 0.007), CHEST) }}{{ f.block((0, 0.1, 0.056), (0.15, 0.004, 0.056), DARK) }}
  {% for sign in (-1, 1) %}{{ f.timber((sign * 0.148, 0.004, 0.056), (0.007, 0.106, 0.056), CHEST) }}{% endfor %}
  {{ f.timber((0, -0.098, 0.093), (0.15, 0.004, 0.02), CHEST) }}
</body>
<body name="drawer {{ place }} cover" mocap="true">
  {% call walls((0.135, 0.096), 0.028, 0.03) %}material="{{ surface('wood', f.BIRCH, solid=true) }}"{% endcall %}{{ f.block((0, 0, 0.02), (0.131, 0.092, 0.02), FELT) }}
  <geom pos="0 -0.106 0.039" size="0.143 0.006 0.037" group="1"/><geom type="sphere" pos="0 -0.12 0.036" size="0.011" rgba="{{ v(STEEL, 1) }}" material="glossy"/>
</body>
<body name="cup {{ place }}" mocap="true"><geom type="cylinder" pos="0 0 0.004" size="0.088 0.004" rgba="{{ v(FELT, 1) }}"/></body>
<body name="cup {{ place }} cover" mocap="true">
  <geom type="mesh" mesh="{{ lathe(((0, 0.001), (0.1, 0), (0.102, 0.006), (0.096, 0.012), (0.086, 0.09), (0.082, 0.094), (0.07, 0.175), (0.066, 0.18), (0.06, 0.18), (0, 0.177)), 28) }}" group="1"/>
</body>
{% for copy in range(4 if place == "middle" else 1) %}{% set name = place ~ " " ~ copy %}
<body name="ball {{ name }}" mocap="true"><geom type="sphere" pos="0 0 0.027" size="0.027" group="1"/></body>
<body name="cube {{ name }}" mocap="true"><geom type="mesh" mesh="{{ rounded((0.02, 0.02, 0.02), 0.004) }}" pos="0 0 0.02" group="1"/></body>
<body name="cone {{ name }}" mocap="true"><geom type="mesh" mesh="{{ lathe(((0, 0), (0.029, 0), (0.029, 0.004), (0.006, 0.058), (0, 0.06))) }}" group="1"/></body>
<body name="drum {{ name }}" mocap="true"><geom type="cylinder" pos="0 0 0.018" size="0.025 0.018" group="1"/></body>
<body name="egg {{ name }}" mocap="true"><geom type="ellipsoid" pos="0 0 0.03" size="0.025 0.025 0.03" group="1"/></body>
{% endfor %}
{% endfor %}

{% for name, half in (("cloth", (0.14, 0.11, 0.018)), ("rag", (0.08, 0.06, 0.008))) %}
<body name="{{ name }}" mocap="true">{{ f.block((0, 0, 0), half, (0.6, 0.59, 0.57), half[2] * 0.9) }}</body>
{% endfor %}
<body name="hand" mocap="true">
  <geom type="ellipsoid" pos="0 -0.035 0" size="0.042 0.06 0.026" rgba="0.82 0.7 0.62 1"/>
  {% for x in (-0.029, -0.01, 0.01, 0.029) %}<geom type="capsule" fromto="{{ x }} 0.005 0.008 {{ x * 1.1 }} 0.04 -0.014" size="0.0105" rgba="0.82 0.7 0.62 1"/>{% endfor %}
  <geom type="capsule" fromto="-0.03 -0.05 0 -0.058 -0.005 -0.012" size="0.012" rgba="0.82 0.7 0.62 1"/>
  <geom name="sleeve" type="capsule" size="0.036 0.1" rgba="0.4 0.41 0.44 1"/>
</body>
