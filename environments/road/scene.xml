{# The junction, from above. #}
{% import "furniture.xml" as f %}
{% import "street.xml" as s %}

{{ f.daylight((-38, -16, 70), (10, -6, 0), 0.52, 55) }}
{{ s.ground((30, -10, 0), (90, 90), surface("grit", s.ASPHALT, metres=14), 15) }}

{# Four blocks, and the markings of the four roads. The bays are cut out of the near right block. #}
{% set paving, grass = surface("tiles", s.PAVING, metres=7), surface("grit", s.GRASS, metres=12, strength=0.1) %}
{% for left, near, right, far in ((-34, 3.7, -3.7, 30), (3.7, 3.7, 70, 30), (-34, -24, -3.7, -3.7), (3.7, -24, 7.2, -3.7), (7.2, -24, 16.6, -11), (16.6, -24, 70, -3.7)) %}
<geom pos="{{ (left + right) / 2 }} {{ (near + far) / 2 }} 0" size="{{ (right - left) / 2 }} {{ (far - near) / 2 }} 0.14" material="{{ paving }}"/>
{% endfor %}
{% for turn in (0, 90, 180, 270) %}{% call f.place((0, 0, 0), turn) %}
  {% for stripe in range(6) %}{{ s.marking(4.9, -3 + 1.2 * stripe, 0.85, 0.3) }}{% endfor %}
  {{ s.marking(6.3, 1.85, 0.18, 1.8) }}{{ s.marking(9.2, 0, 3, 0.09) }}
  {% for dash in range(3) %}{{ s.marking(15 + 4 * dash, 0, 1, 0.09) }}{% endfor %}
{% endcall %}{% endfor %}
{% for bay in range(4) %}{{ s.marking(7.4 + 3 * bay, -7.3, 0.08, 3.5) }}{% endfor %}
{% for bay in (1, 2, 3) %}<geom pos="{{ 5.9 + 3 * bay }} -10.1 0.02" size="0.8 0.8 0.01" material="{{ surface('sign', s.ASPHALT, text=bay | string, ink=s.WHITE) }}"/>{% endfor %}

{# Shops on the far side, and a green on the near one. #}
{% for x, y, name in ((-12.5, 10, "BAKERY"), (-22, 8.5, "BOOKS"), (13.5, 9.5, "MARKET"), (23, 8, "CAFE")) %}
{{ s.building(x, y + 4.5, 4.5, 9, loop.index, (0, 90, 270)) }}
{{ f.block((x, y - 0.5, 2.9), (3.6, 0.55, 0.08), f.QUIET[(loop.index + theme) % 3]) }}
{{ f.sign((x, y - 0.1, 3.8), 2.6, 0.75, name, f.QUIET[4], s.WHITE) }}
{% endfor %}
{{ s.ground((-19.5, -13, 0.17), (9.5, 6.5), grass) }}{{ s.ground((15, -16, 0.17), (7, 4), grass) }}
{% for x, y in ((-13.5, -10.5), (-18, -9), (-11.5, -14.5), (20, -8.5), (-6, 15), (6.4, 14.5)) %}{{ s.tree(x, y, 1.3 + 0.4 * chance("size", x)) }}{% endfor %}
{% for x, y in ((-14, -5.4), (-15, 6), (17, 6)) %}
{{ f.timber((x, y, 0.55), (1, 0.28, 0.05)) }}{{ f.timber((x, y + 0.28, 0.8), (1, 0.04, 0.25)) }}{{ f.block((x + 1.8, y, 0.5), (0.25, 0.25, 0.45), f.QUIET[4], 0.1) }}
{% endfor %}

{# The houses that the camera turns to. #}
{{ s.ground((70, -66, 0.05), (55, 35), grass) }}{{ s.ground((95, -4, 0.05), (25, 20), grass) }}
{% for x, y in ((38, -17), (50, -16), (62, -17), (36, -38), (48, -39), (61, -38), (76, -40)) %}
{{ s.building(x, y, 4.5, 9 if loop.index % 2 else 3, loop.index, (270, 0 if y > -30 else 180)) }}
{% endfor %}
{% for x, y in ((28, -21.5), (27, -34), (44, -22.5), (40, -52), (52, -56), (33, -48)) %}{{ s.tree(x, y) }}{% endfor %}
{% for dash in range(7) %}{{ s.marking(22 + 7 * dash, -27.5, 1.5, 0.1) }}{% endfor %}

{# Lights and signs are large, and all face the camera. #}
{% for arm in ("left", "top", "right", "bottom") %}
<body name="{{ arm }} light" mocap="true">{{ s.pole(0, 0, 2.6) }}<body pos="0 -0.1 3.1" euler="-28 0 0">{{ s.lamps(arm, (0, 0, 1.05)) }}</body></body>
<body name="{{ arm }} post" mocap="true">{{ s.pole(0, 0, 3.1, 0.14) }}{{ f.block((0, 0, 0.25), (0.35, 0.35, 0.15), s.DARK) }}</body>
<body name="{{ arm }} sign" mocap="true"><body pos="0 -0.3 3.2" euler="-28 0 0">
  <body euler="90 0 0">
    <geom type="mesh" mesh="{{ lathe(((0, 0), (1.3, 0), (1.3, 0.02), (0, 0.02)), 8) }}" euler="0 0 22.5" rgba="{{ v(s.WHITE, 1) }}"/>
    <geom type="mesh" mesh="{{ lathe(((0, 0), (1.18, 0), (1.18, 0.06), (0, 0.06)), 8) }}" euler="0 0 22.5" rgba="0.86 0.07 0.09 1"/>
  </body>
  {{ f.face((0, -0.08, 0), 1, 0.38, surface("sign", (0.86, 0.07, 0.09), text="STOP", aspect=2.6, ink=s.WHITE)) }}
</body></body>
{% endfor %}
{{ s.cars(2) }}
