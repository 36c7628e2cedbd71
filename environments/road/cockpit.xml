{# The driver's view. The eye is over the origin, and the car faces +y. #}
{% import "furniture.xml" as f %}
{% import "street.xml" as s %}
{% set TRIM = ((0.42, 0.42, 0.44), (0.6, 0.53, 0.45), (0.5, 0.52, 0.55))[theme] %}
{% set LINING, PANEL = (0.85, 0.83, 0.79), (0.13, 0.13, 0.15) %}

{{ f.daylight((14, -22, 70), (0, 25, 0), 0.5, 60) }}
{% set sky = surface("sky", (0.68, 0.77, 0.86), glow=0.35) %}
{{ f.face((0, 210, 60), 260, 70, sky, group=2) }}{% call f.place((0, 0, 0), -90) %}{{ f.face((0, 210, 60), 260, 70, sky, group=2) }}{% endcall %}

{# The dashboard, with the instruments before the driver. #}
{% set leather = surface("grit", TRIM, solid=true, strength=0.04, glow=0.15) %}
<geom pos="0.25 0.9 0.95" size="1.3 0.08 0.3" material="{{ leather }}"/>
{{ f.block((0.25, 0.88, 1.25), (1.3, 0.1, 0.014), np.multiply(TRIM, 0.6), 0.012) }}
{{ f.block((0, 0.83, 1.175), (0.335, 0.024, 0.082), (0.8, 0.8, 0.82), 0.02) }}{{ f.block((0, 0.823, 1.175), (0.325, 0.022, 0.073), PANEL, 0.02) }}
{{ f.block((0, 0.8, 1.158), (0.165, 0.001, 0.024), (0.3, 0.3, 0.32)) }}
{% for mark in range(5) %}{% set x = 0.08 * mark - 0.16 %}
{{ f.block((x, 0.799, 1.189), (0.002, 0.001, 0.007), s.WHITE) }}
{{ f.face((x, 0.8, 1.218), 0.026, 0.02, surface("sign", np.multiply(PANEL, 0.62).tolist(), text=(20 * mark) | string, aspect=1.3, ink=s.WHITE, glow=0.4)) }}
{% endfor %}
{{ f.face((0, 0.8, 1.119), 0.03, 0.012, surface("sign", np.multiply(PANEL, 0.62).tolist(), text="km/h", aspect=2.5, ink=s.WHITE, glow=0.4)) }}
<body name="speed" mocap="true"><geom name="speed" size="0.1 0.001 0.021"/></body>
{% macro arrow(side, y, look) %}<body pos="{{ side * 0.25 }} {{ y }} 1.175" euler="90 0 {{ 0 if side > 0 else 180 }}">
  <geom type="mesh" mesh="{{ lathe(((0, -0.001), (0.038, -0.001), (0.038, 0.001), (0, 0.001)), 3) }}" {{ look }}/>
  <geom pos="-0.03 0 0" size="0.016 0.015 0.001" {{ look }}/>
</body>{% endmacro %}
{% for name, side in (("left", -1), ("right", 1)) %}
{{ arrow(side, 0.8, 'rgba="0.36 0.36 0.38 1"') }}
<body name="{{ name }} arrow" mocap="true">{{ arrow(side, 0.797, 'group="1" material="glowing"') }}</body>
{% endfor %}
{% for x in (-0.47, 0.46, 0.8) %}
{{ f.block((x, 0.82, 1.18), (0.085, 0.012, 0.046), (0.8, 0.8, 0.82), 0.01) }}{{ f.block((x, 0.81, 1.18), (0.077, 0.004, 0.038), s.DARK) }}
{% for z in (-0.02, 0, 0.02) %}{{ f.block((x, 0.805, 1.18 + z), (0.077, 0.003, 0.003), s.STEEL) }}{% endfor %}
{{ f.block((x + 0.02, 0.8, 1.18), (0.01, 0.004, 0.009), s.WHITE) }}
{% endfor %}
{{ f.sign((0.63, 0.815, 1.18), 0.065, 0.04, "21 C\nAUTO", PANEL, s.WHITE) }}
{{ f.sign((0.47, 0.815, 1.065), 0.14, 0.045, "FM 98.4", (0.72, 0.78, 0.8)) }}
{{ f.sign((-0.67, 0.815, 1.18), 0.06, 0.04, "P R\nN D", PANEL, s.WHITE) }}
{% for x, y, text in ((-0.58, 1.07, "FOG"), (-0.46, 1.07, "ECO"), (-0.34, 1.05, "SET"), (0.36, 0.98, "A/C"), (0.47, 0.98, "MAP"), (0.58, 0.98, "TEL"), (0.7, 1.07, "VOL")) %}
{{ f.sign((x, 0.815, y), 0.042, 0.022, text, PANEL if loop.index % 2 else LINING, s.WHITE if loop.index % 2 else PANEL) }}
{% endfor %}
<body pos="0 0.72 0.9" euler="80 0 0">
  <geom type="mesh" mesh="{{ hoop(0.2, 0.019) }}" rgba="0.16 0.16 0.17 1" material="glossy"/>
  {{ f.block((0, 0.04, 0), (0.19, 0.025, 0.01), PANEL) }}{{ f.block((0, 0.05, 0), (0.075, 0.065, 0.025), (0.22, 0.22, 0.24), 0.024) }}
</body>

{# Roof, visors, pillars and the passenger's door. #}
{{ f.block((0.25, 0, 1.85), (1.3, 0.86, 0.035), LINING) }}
{% for x, text in ((-0.4, "AIRBAG"), (0.02, "12:40"), (0.45, "SOS  MIC")) %}
{{ f.block((x, 0.8, 1.8), (0.17, 0.012, 0.045), LINING, 0.01) }}{{ f.sign((x, 0.785, 1.785), 0.07, 0.018, text, PANEL, s.WHITE) }}
{% endfor %}
{% for foot, top in (((-0.84, 0.9, 1.2), (-0.66, 0.8, 1.85)), ((0.95, 0.9, 1.2), (0.74, 0.8, 1.85)), ((1.2, -0.75, 1.1), (1.1, -0.75, 1.85))) %}
<geom type="capsule" fromto="{{ v(foot, top) }}" size="0.04" rgba="{{ v(LINING, 1) }}"/>
{% endfor %}
<geom pos="1.25 -0.3 0.7" size="0.05 1.4 0.45" material="{{ leather }}"/>{{ f.block((1.18, 0.1, 0.98), (0.03, 0.14, 0.02), s.STEEL, 0.015) }}
{{ f.block((0.25, 0, 0.45), (1.2, 1.2, 0.02), PANEL) }}

{# A street that repeats every 48 metres, with a yellow kerb on its left. #}
<body name="street" mocap="true">
  {% for x, half, z, material in ((0, 3.9, 0, surface("grit", s.ASPHALT, metres=8)), (-7.5, 3.5, 0.12, surface("tiles", s.PAVING, metres=6)), (7.4, 3.5, 0.12, surface("tiles", s.PAVING, metres=6)), (0, 200, -0.1, surface("grit", s.GRASS, metres=12))) %}
  <geom pos="{{ x }} 120 {{ z - 0.1 }}" size="{{ half }} 140 0.1" material="{{ material }}" group="{{ 0 if z > 0 else 2 }}"/>
  {% endfor %}
  {% for block in range(5) %}{{ f.block((-4, 48 * block + 12, 0.19), (0.14, 24, 0.19), (0.98, 0.85, 0.05)) }}{% endfor %}
  {{ s.marking(3.55, 120, 0.07, 140) }}
  {% for dash in range(18) %}{{ s.marking(0, 8 * dash, 0.08, 1.7) }}{% endfor %}
  {% for lot in range(12) %}{% for side in (-1, 1) %}
  {{ s.building(side * (16 + lot % 3), 16 * lot, 6, (9, 15, 9)[(lot + side) % 3], lot % 3 + side + 1, (0, -90 * side), core_group=2) }}
  {% if lot < 8 and (lot + side) % 3 %}{{ s.tree(side * 8, 16 * lot + 5) }}{% endif %}
  {% endfor %}{% endfor %}
</body>
<body name="gantry" mocap="true">
  {{ s.pole(-4.8, 0, 5.3) }}{{ s.pole(4.8, 0, 5.3) }}{{ f.block((0, 0.2, 5.2), (4.8, 0.08, 0.1), s.STEEL) }}{{ s.marking(0, -2.5, 3.6, 0.3) }}
  <body pos="0 0 5">{{ s.lamps("gantry", (1.1, 0, 0)) }}</body>
</body>
{{ s.cars(1) }}
