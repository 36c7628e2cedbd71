{# The table's middle is the origin. The floor and the light are alike from every side, so only the ornaments tell the sides apart. #}
{% import "furniture.xml" as f %}
{% set DARK, BRASS = (0.13, 0.13, 0.15), (0.8, 0.62, 0.25) %}
{% macro part(name) %}<body name="{{ name }}" mocap="true">{{ caller() }}</body>{% endmacro %}
{% macro painted(kind, at, size, turn=0) %}<geom type="{{ kind }}" pos="{{ v(at) }}" euler="0 0 {{ turn }}" size="{{ v(size) }}" material="glossy" group="1"/>{% endmacro %}

<body name="middle" pos="0 0 0.75"/>
<light pos="0.01 0.01 3.6" mode="targetbody" target="middle" castshadow="true" cutoff="38" exponent="1" diffuse="0.2 0.19 0.18" specular="0.3 0.3 0.3"/>
<light type="directional" dir="0 0 -1" diffuse="0.22 0.22 0.21"/>
<geom type="plane" size="5 5 1" material="{{ surface('tiles', ((0.6, 0.57, 0.53), (0.45, 0.49, 0.54), (0.62, 0.52, 0.46))[theme], metres=2.6) }}"/>
{{ f.table(0.62, 0.62, 0.748) }}
{{ f.block((0, 0, 0.748), (0.585, 0.585, 0.002), ((0.3, 0.4, 0.36), (0.42, 0.3, 0.3), (0.29, 0.33, 0.43))[theme]) }}
{% for side in range(4) %}{% call f.place((0, 0, 0), 90 * side) %}{% call f.place((0, 0.92, 0)) %}
  <geom type="cylinder" pos="0 0 0.44" size="0.18 0.025" rgba="{{ v(f.QUIET[3], 1) }}"/>
  {% for x in (-0.11, 0.11) %}{% for y in (-0.11, 0.11) %}{{ f.timber((x, y, 0.21), (0.015, 0.015, 0.21)) }}{% endfor %}{% endfor %}
{% endcall %}{% endcall %}{% endfor %}

{% call part("plant") %}{{ f.pot_plant(0.23) }}{% endcall %}
{% call part("books") %}{% for rgb in ((0.85, 0.8, 0.66), (0.2, 0.22, 0.3), (0.8, 0.42, 0.2)) %}{% call f.place((0, 0, 0.03 * loop.index0), 17 * loop.index) %}
  {{ f.block((0, 0, 0.015), (0.068, 0.05, 0.015), rgb) }}{{ f.block((0, -0.003, 0.015), (0.069, 0.048, 0.01), (0.95, 0.94, 0.9)) }}
{% endcall %}{% endfor %}{% endcall %}
{% call part("jug") %}
  <geom type="mesh" mesh="{{ lathe(((0, 0), (0.04, 0), (0.056, 0.05), (0.03, 0.115), (0.038, 0.14), (0.03, 0.14), (0.022, 0.11), (0, 0.11))) }}" rgba="0.1 0.1 0.12 1" material="glossy"/>
  <geom type="mesh" mesh="{{ hoop(0.032, 0.007) }}" pos="0.052 0 0.085" euler="90 0 0" rgba="0.1 0.1 0.12 1"/>
{% endcall %}
{% call part("candle") %}
  <geom type="cylinder" pos="0 0 0.006" size="0.058 0.006" rgba="{{ v(BRASS, 1) }}" material="glossy"/><geom type="cylinder" pos="0 0 0.06" size="0.022 0.055" rgba="0.97 0.95 0.88 1"/>
  <geom type="ellipsoid" pos="0 0 0.138" size="0.01 0.01 0.024" rgba="1 0.7 0.15 1" material="glowing"/>
{% endcall %}

{% for place in range(data.places) %}
{% call part("mat " ~ place) %}<geom type="cylinder" size="0.088 0.002" rgba="0.86 0.82 0.72 1"/>{% endcall %}
{% call part("cover " ~ place) %}
  <geom type="mesh" mesh="{{ lathe(((0, 0.002), (0.075, 0.002), (0.073, 0.03), (0.06, 0.062), (0.035, 0.082), (0, 0.088)), 28) }}" material="glossy" group="1"/>
  <geom type="cylinder" pos="0 0 0.006" size="0.076 0.003" rgba="{{ v(DARK, 1) }}"/><geom type="sphere" pos="0 0 0.096" size="0.013" rgba="{{ v(DARK, 1) }}"/>
{% endcall %}
{% if data.things in ("balls", "shapes") %}{% call part("ball at " ~ place) %}{{ painted("sphere", (0, 0, 0.042), (0.04,)) }}{% endcall %}{% endif %}
{% if data.things == "shapes" %}
{% call part("cube at " ~ place) %}{{ painted("box", (0, 0, 0.034), (0.032, 0.032, 0.032), 20) }}{% endcall %}
{% call part("pyramid at " ~ place) %}<geom type="mesh" mesh="{{ lathe(((0, 0.002), (0.058, 0.002), (0, 0.05)), 3) }}" material="glossy" group="1"/>{% endcall %}
{% call part("ring at " ~ place) %}<geom type="mesh" mesh="{{ hoop(0.046, 0.013) }}" pos="0 0 0.015" material="glossy" group="1"/>{% endcall %}
{% call part("cross at " ~ place) %}{% for turn in (0, 90) %}{{ painted("box", (0, 0, 0.012), (0.06, 0.013, 0.01), turn) }}{% endfor %}{% endcall %}
{% call part("bar at " ~ place) %}{{ painted("box", (0, 0, 0.014), (0.062, 0.014, 0.012), 45) }}{% endcall %}
{% elif data.things == "tiles" %}{% for tile in data.tiles %}{% call part("tile " ~ loop.index0 ~ " at " ~ place) %}
  {% for x, y in tile %}<geom type="box" pos="{{ x }} {{ y }} 0.004" size="{{ data.square / 2 - 0.0008 }} {{ data.square / 2 - 0.0008 }} 0.002" rgba="0.1 0.14 0.3 1"/>{% endfor %}
{% endcall %}{% endfor %}
{% elif data.things == "beads" %}{% for bead in range(data.beads) %}{% call part("bead " ~ bead ~ " at " ~ place) %}<geom type="sphere" pos="0 0 0.016" size="0.014" rgba="0.6 0.06 0.1 1" material="glossy"/>{% endcall %}{% endfor %}
{% elif data.things == "pointers" %}{% call part("pointer at " ~ place) %}
  {{ painted("box", (-0.01, 0, 0.007), (0.056, 0.011, 0.005)) }}{% for side in (-1, 1) %}{{ painted("box", (0.036, side * 0.018, 0.007), (0.034, 0.009, 0.005), -side * 42) }}{% endfor %}
{% endcall %}{% endif %}
{% endfor %}

{% call part("rolling bead") %}<geom type="sphere" pos="0 0 0.018" size="0.018" rgba="1 0.3 0.3 1" material="glowing"/>{% endcall %}
{% for number in (0, 1) %}{% call part("crank " ~ number) %}
  <geom type="capsule" fromto="0 0 0.108 0.115 0 0.108" size="0.011" rgba="0.98 0.5 0.08 1" material="glossy"/><geom type="sphere" pos="0.115 0 0.11" size="0.02" rgba="0.98 0.5 0.08 1" material="glossy"/>
{% endcall %}{% endfor %}
