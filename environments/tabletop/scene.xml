{% import "furniture.xml" as f %}
{% set SHELL, JOINT, STEEL = (0.93, 0.93, 0.94, 1), (0.17, 0.18, 0.2, 1), (0.62, 0.64, 0.67, 1) %}

{{ f.daylight((-1.2, -1.5, 2.6), (0.3, 0.2, 0.8)) }}
{% set walls = (surface("mottled", (0.86, 0.85, 0.81), metres=1.5), surface("bricks", (0.84, 0.82, 0.79), metres=1.1), surface("mottled", (0.74, 0.79, 0.8), metres=1.5)) %}
{{ f.room((-2.2, -3), (2.3, 1.15), surface("tiles", (0.6, 0.6, 0.6), metres=2.4), walls[theme]) }}

{# The bench, with a mat between two trays. #}
{% call f.place((0, 0.19, 0)) %}{{ f.table(0.82, 0.42) }}{% endcall %}
<geom pos="0 0 0.755" size="0.125 0.105 0.005" material="{{ surface('fabric', (0.3, 0.31, 0.33), metres=0.4) }}"/>
{% for x in (-0.335, 0.335) %}{% call f.place((x, 0, 0.75)) %}
  <geom pos="0 0 0.005" size="0.185 0.105 0.005" material="{{ surface('brushed', (0.82, 0.83, 0.85)) }}"/>
  {% for side in (-1, 1) %}
  {{ f.block((0, side * 0.107, 0.011), (0.191, 0.005, 0.011), (0.88, 0.89, 0.9), 0.004, "glossy") }}
  {{ f.block((side * 0.187, 0, 0.011), (0.005, 0.11, 0.011), (0.88, 0.89, 0.9), 0.004, "glossy") }}
  {% endfor %}
{% endcall %}{% endfor %}
{% call f.place((-0.3, 0.52, 0.75)) %}{{ f.pot_plant(0.2) }}{% endcall %}
{% call f.place((0.2, 0.5, 0.75), -12) %}{{ f.block((0, 0, 0.035), (0.09, 0.05, 0.035), f.QUIET[4], 0.008) }}{{ f.sign((0, -0.05, 0.035), 0.06, 0.02, "PARTS") }}{% endcall %}

{# The wall behind it, with tools on a board. #}
{% call f.place((0, 1.15, 1.08)) %}
  {{ f.face((0, -0.01, 0), 0.56, 0.33, surface("pegboard", f.BIRCH if theme != 1 else (0.5, 0.53, 0.56), metres=0.5)) }}
  {% for tool in range(9) %}{% set length = 0.06 + 0.06 * chance("tool", tool) %}
  <body pos="{{ -0.46 + tool * 0.115 }} -0.03 {{ 0.12 - 0.2 * (tool % 2) * chance('hung', tool) }}">
    {{ f.block((0, 0, 0), (0.007, 0.004, length), STEEL[:3]) }}
    {% if tool % 3 == 0 %}{{ f.block((0, 0, length), (0.042, 0.012, 0.016), JOINT[:3]) }}
    {% elif tool % 3 == 1 %}<geom type="capsule" pos="0 0 {{ length }}" size="0.014 0.04" rgba="{{ v(f.QUIET[tool % 5], 1) }}"/>
    {% else %}{% for z in (-length, length) %}<geom type="mesh" mesh="{{ hoop(0.018, 0.006) }}" pos="0 0 {{ z * 1.2 }}" euler="90 0 0" rgba="0.35 0.36 0.4 1"/>{% endfor %}{% endif %}
  </body>
  {% endfor %}
{% endcall %}
{% set side = 1 if theme == 1 else -1 %}
{% call f.place((side * 1.08, 1.15, 1.22)) %}{{ f.window(0.36, 0.4) }}{% endcall %}
{% for z in (0.78, 1.1) %}{% call f.place((-side * 1.05, 1.15, z)) %}{{ f.shelf(0.38, loop.index) }}{% endcall %}{% endfor %}
{% call f.place((side * 1.15, 0.9, 0)) %}{{ f.cabinet(0.45, 0.62, f.QUIET[theme]) }}{% endcall %}

{# The other bench. #}
{% call f.place((1.95, -1.35, 0), -90) %}
  {{ f.cabinet(0.9, 0.8, f.QUIET[5], 4, 0.33) }}
  {% call f.place((0.62, 0, 0.83)) %}{{ f.pot_plant(0.4, 1) }}{% endcall %}
  {{ f.block((-0.45, 0, 0.92), (0.2, 0.11, 0.09), f.QUIET[4], 0.015) }}{{ f.block((0.1, -0.05, 0.89), (0.14, 0.12, 0.06), f.OAK) }}
  {% call f.place((-0.35, 0.35, 1.4)) %}{{ f.picture(0.3, 0.22) }}{% endcall %}
  {% call f.place((0.35, 0.35, 1.45)) %}{{ f.clock() }}{% endcall %}
{% endcall %}

{% macro axle(radius, half) %}
<geom type="cylinder" euler="90 0 0" size="{{ radius }} {{ half }}" rgba="{{ v(JOINT) }}" material="glossy"/>
<geom type="cylinder" euler="90 0 0" size="{{ radius * 0.62 }} {{ half + 0.003 }}" rgba="{{ v(STEEL) }}" material="glossy"/>
{% endmacro %}
{% for arm in ("left", "right") %}
<body name="{{ arm }} arm" mocap="true">
  <geom type="mesh" mesh="{{ lathe(((0, 0), (0.075, 0), (0.075, 0.015), (0.058, 0.022), (0.054, 0.06), (0, 0.06))) }}" rgba="{{ v(JOINT) }}" material="glossy"/>
  <body pos="0 0 0.18">
    <joint name="{{ arm }} waist" axis="0 0 1"/>
    <geom type="capsule" fromto="0 0 -0.11 0 0 -0.02" size="0.049" rgba="{{ v(SHELL) }}" material="glossy"/>
    <body>
      <joint name="{{ arm }} shoulder" axis="0 -1 0"/>
      {{ axle(0.046, 0.055) }}
      <geom type="capsule" fromto="0.03 0 0 0.28 0 0" size="0.036" rgba="{{ v(SHELL) }}" material="glossy"/>
      <body pos="0.3 0 0">
        <joint name="{{ arm }} elbow" axis="0 -1 0"/>
        {{ axle(0.04, 0.045) }}
        <geom type="capsule" fromto="0.03 0 0 0.28 0 0" size="0.029" rgba="{{ v(SHELL) }}" material="glossy"/>
        <body pos="0.3 0 0">
          <joint name="{{ arm }} wrist" axis="0 -1 0"/>
          {{ axle(0.03, 0.035) }}
          <geom type="cylinder" fromto="0.01 0 0 0.06 0 0" size="0.022" rgba="{{ v(STEEL) }}" material="glossy"/>
          {{ f.block((0.068, 0, 0), (0.014, 0.06, 0.02), SHELL[:3], 0.008, "glossy") }}
          {% for finger in (-1, 1) %}
          <body pos="0.115 {{ finger * 0.04 }} 0">
            <joint name="{{ arm }} finger {{ finger }}" type="slide" axis="0 {{ finger }} 0"/>
            {{ f.block((0, 0, 0), (0.038, 0.005, 0.011), JOINT[:3]) }}
          </body>
          {% endfor %}
        </body>
      </body>
    </body>
  </body>
</body>
{% endfor %}

{# Each colour has a shape of its own. The second of each is for frames in which a cup is doubled. #}
{% set straight = ((0, 0), (0.029, 0), (0.041, 0.09), (0.038, 0.09), (0.027, 0.005), (0, 0.005)) %}
{% set lipped = ((0, 0), (0.028, 0), (0.038, 0.076), (0.044, 0.08), (0.044, 0.09), (0.039, 0.09), (0.026, 0.005), (0, 0.005)) %}
{% set round = ((0, 0), (0.022, 0), (0.03, 0.012), (0.037, 0.04), (0.042, 0.09), (0.039, 0.09), (0.033, 0.035), (0, 0.008)) %}
{% for cup, profile, sides, has_handle in (("red", straight, 20, true), ("yellow", straight, 8, false), ("green", lipped, 20, false), ("blue", round, 20, true), ("purple", round, 20, false)) %}
{% for copy in (0, 1) %}
<body name="{{ cup }} cup {{ copy }}" mocap="true">
  <geom type="mesh" mesh="{{ lathe(profile, sides) }}" group="1" material="glossy"/>
  {% if has_handle %}<geom type="mesh" mesh="{{ hoop(0.017, 0.0045) }}" pos="-0.052 0 0.064" euler="90 0 0" group="1" material="glossy"/>{% endif %}
</body>
{% endfor %}
{% endfor %}
