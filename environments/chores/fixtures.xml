{# Each fixture stands on its origin and faces -y. What can change about it is a body of its own. #}
{% import "furniture.xml" as f %}
{% set WHITE, STEEL, DARK = (0.92, 0.92, 0.9), (0.66, 0.68, 0.71), (0.14, 0.14, 0.16) %}
{% set MACHINES = ("washer", "dryer", "dishwasher") %}
{% set PAINTS = {"fridge": (0.8, 0.86, 0.88), "cupboard": (0.45, 0.56, 0.5), "pantry": (0.78, 0.7, 0.52), "dishwasher": STEEL, "washer": WHITE, "dryer": (0.8, 0.8, 0.84), "toy cupboard": (0.86, 0.62, 0.42), "broom cupboard": (0.5, 0.56, 0.64)} %}

{% macro case(name, tall, rgb) %}
{% set shelves, top = ((0.85, 1.27), 1.72) if tall else ((0.1, 0.48), 0.88) %}
{% for side in (-1, 1) %}{{ f.block((side * 0.52, 0, top / 2), (0.015, 0.27, top / 2), rgb) }}{% endfor %}
{{ f.block((0, 0.08, top / 2), (0.51, 0.01, top / 2), (0.52, 0.5, 0.47), material="glowing") }}
{{ f.block((0, 0, top + 0.015), (0.545, 0.285, 0.02), rgb) }}{{ f.block((0, 0, shelves[0] / 2), (0.51, 0.27, shelves[0] / 2), rgb) }}
{{ f.block((0, 0, shelves[1] - 0.01), (0.51, 0.26, 0.01), np.multiply(rgb, 0.95)) }}
{% if name in MACHINES %}
{{ f.block((0, 0, top + 0.08), (0.545, 0.285, 0.05), rgb) }}{{ f.sign((-0.22, -0.286, top + 0.08), 0.22, 0.04, name.upper(), rgb) }}
<geom type="cylinder" pos="0.4 -0.285 {{ top + 0.08 }}" euler="90 0 0" size="0.03 0.008" rgba="{{ v(DARK, 1) }}"/>
{% endif %}
{% endmacro %}

{% macro doors(name, tall, rgb, is_open) %}
{% set bottom, top = (0.83, 1.72) if tall else (0.08, 0.88) %}
{% set half = (top - bottom) / 2 %}
{% if name in MACHINES %}
<body pos="0 -0.285 {{ bottom }}" euler="{{ 93 if is_open else 0 }} 0 0">
  {{ f.block((0, 0, half), (0.53, 0.012, half), rgb) }}{{ f.block((0, -0.03, 2 * half - 0.06), (0.25, 0.01, 0.012), DARK) }}
  {% if name != "dishwasher" %}{% for radius, y, shade in ((0.29, -0.012, STEEL), (0.23, -0.018, (0.12, 0.16, 0.22))) %}
  <geom type="cylinder" pos="0 {{ y }} {{ half - 0.04 }}" euler="90 0 0" size="{{ radius }} 0.01" rgba="{{ v(shade, 1) }}" material="glossy"/>
  {% endfor %}{% endif %}
</body>
{% else %}{% for side in (-1, 1) %}{% call f.place((side * 0.535, -0.285, bottom), side * 128 * is_open) %}
  {{ f.block((-side * 0.266, 0, half), (0.264, 0.012, half), np.multiply(rgb, 1.06)) }}{{ f.block((-side * 0.48, -0.025, half), (0.008, 0.012, 0.09), DARK) }}
{% endcall %}{% endfor %}{% endif %}
{% endmacro %}

{% macro top(name, height) %}
{% if name == "sofa" %}{% call f.place((0, -0.02, 0)) %}
  {{ f.block((0, 0, 0.25), (0.52, 0.33, 0.21), f.QUIET[0], 0.04) }}{{ f.block((0, 0.32, 0.5), (0.55, 0.04, 0.4), f.QUIET[0], 0.035) }}
  {% for side in (-1, 1) %}{{ f.block((side * 0.54, 0, 0.31), (0.04, 0.34, 0.3), np.multiply(f.QUIET[0], 0.9), 0.035) }}{% endfor %}
{% endcall %}
{% elif name == "bed" %}
  {{ f.timber((-0.98, 0, 0.45), (0.03, 0.47, 0.45)) }}{{ f.block((0, 0, 0.3), (0.95, 0.45, 0.2), WHITE, 0.07) }}
  {{ f.block((0.2, 0, 0.32), (0.77, 0.47, 0.2), f.QUIET[5], 0.06) }}{{ f.block((-0.76, 0, 0.55), (0.17, 0.3, 0.06), WHITE, 0.055) }}
{% elif name in ("counter", "sink", "cooker") %}
  {{ f.cabinet(0.54, height - 0.035, WHITE if name == "cooker" else f.QUIET[2], 1 if name == "cooker" else 2, 0.29) }}
  {% if name == "counter" %}<geom pos="0 0 {{ height }}" size="0.5 0.27 0.006" material="{{ surface('wood', f.BIRCH) }}"/>
  {% elif name == "sink" %}
    {{ f.block((0, 0, height), (0.52, 0.28, 0.005), (0.42, 0.45, 0.49), material="glossy") }}
    {% for side in (-1, 1) %}{{ f.block((side * 0.52, 0, height + 0.02), (0.015, 0.29, 0.02), STEEL) }}{{ f.block((0, side * 0.29, height + 0.012), (0.53, 0.012, 0.012), STEEL) }}{% endfor %}
    {% for ends in ((0, 0.28, 0, 0, 0.28, 0.42), (0, 0.28, 0.42, 0, 0.12, 0.4)) %}<geom type="capsule" fromto="{{ v(np.add(ends, (0, 0, height) * 2)) }}" size="0.016" rgba="0.8 0.82 0.85 1" material="glossy"/>{% endfor %}
  {% else %}
    {{ f.block((0, 0, height), (0.53, 0.29, 0.004), DARK, material="glossy") }}{{ f.block((0, -0.303, 0.42), (0.36, 0.004, 0.2), DARK, material="glossy") }}{{ rings(height, (0.4, 0.4, 0.42), "matte") }}
  {% endif %}
{% elif name == "airer" %}
  {% for y in np.linspace(-0.3, 0.3, 9) %}{{ f.block((0, y, height - 0.006), (0.53, 0.006, 0.006), WHITE) }}{% endfor %}
  {{ trestle(height, 0.3) }}
{% elif name == "ironing board" %}{{ f.block((0, 0, height - 0.02), (0.56, 0.3, 0.02), (0.56, 0.66, 0.72), 0.019) }}{{ trestle(height - 0.03, 0.2) }}
{% else %}{{ f.table(0.62 if name == "dining table" else 0.54, 0.42 if name == "dining table" else 0.3, height) }}
  {% if name == "dining table" %}{% for side in (-1, 1) %}{% call f.place((side * 0.72, 0, 0), -side * 90) %}{{ f.chair() }}{% endcall %}{% endfor %}{% endif %}
{% endif %}
{% endmacro %}

{% macro trestle(height, half_depth) %}
{% for y in (-half_depth, half_depth) %}{% for side in (-1, 1) %}<geom type="capsule" fromto="{{ v(side * 0.45, y, 0, -side * 0.45, y, height - 0.02) }}" size="0.012" rgba="{{ v(STEEL, 1) }}"/>{% endfor %}{% endfor %}
{% endmacro %}

{% macro rings(height, rgb, material) %}
{% for x in (-0.36, -0.12, 0.12, 0.36) %}{% for y in (-0.17, 0.17) %}<geom type="mesh" mesh="{{ hoop(0.1, 0.006 if material == 'matte' else 0.009) }}" pos="{{ v(x, y, height + 0.003) }}" rgba="{{ v(rgb, 1) }}" material="{{ material }}"/>{% endfor %}{% endfor %}
{% endmacro %}

{% macro leaves(rgb, droop) %}
{% for leaf in range(13) %}<body pos="0 0 0.3" euler="0 0 {{ leaf * 137 }}"><body euler="0 {{ droop + 34 * chance('leaf', leaf) }} 0">
  <geom type="ellipsoid" pos="0 0 0.3" size="0.012 0.05 0.33" rgba="{{ v(np.multiply(rgb, 0.8 + 0.4 * chance('shade', leaf)), 1) }}"/>
</body></body>{% endfor %}
{% endmacro %}

{% macro part(name) %}<body name="{{ name }}" mocap="true">{{ caller() }}</body>{% endmacro %}

{% macro bodies(name, fixture) %}
{% set form, rgb = fixture.form, PAINTS.get(name, np.multiply(f.WOOD, 0.9)) %}
{% call part(name) %}
  {% if form in ("low", "tall") %}{{ case(name, form == "tall", rgb) }}
  {% elif form == "top" %}{{ top(name, fixture.height) }}
  {% elif form == "rug" %}<geom pos="0 0 0.004" size="0.75 0.5 0.004" material="{{ surface('fabric', (0.36, 0.3, 0.33)) }}"/><geom pos="0 0 0.003" size="0.82 0.57 0.003" rgba="0.78 0.72 0.6 1"/>
  {% elif form == "bin" %}<geom type="mesh" mesh="{{ lathe(((0, 0), (0.2, 0), (0.23, 0.62), (0.21, 0.62), (0.2, 0.5))) }}" rgba="{{ v(STEEL, 1) }}" material="glossy"/><geom type="cylinder" pos="0 0 0.52" size="0.205 0.01" rgba="0.05 0.05 0.05 1"/>{{ f.block((0, -0.23, 0.03), (0.06, 0.04, 0.012), DARK) }}
  {% else %}<geom type="mesh" mesh="{{ lathe(((0, 0), (0.14, 0), (0.19, 0.33), (0.17, 0.33), (0.16, 0.29), (0, 0.29))) }}" rgba="0.7 0.42 0.3 1"/>{% endif %}
{% endcall %}
{% for state in ("open", "shut") if fixture.door %}{% call part(name ~ " " ~ state) %}
  {% if form == "bin" %}<body pos="0 0.23 0.63" euler="{{ -85 if state == 'open' else 0 }} 0 0"><geom type="cylinder" pos="0 -0.23 0" size="0.235 0.012" rgba="0.3 0.31 0.34 1" material="glossy"/></body>
  {% else %}{{ doors(name, form == "tall", rgb, state == "open") }}{% endif %}
{% endcall %}{% endfor %}
{% if name in MACHINES %}{% call part(name ~ " dosed") %}<geom type="sphere" pos="0.4 -0.29 0.96" size="0.032" rgba="0.1 0.95 0.3 1" material="glowing"/>{% endcall %}{% endif %}
{% if name == "cooker" %}{% call part("cooker lit") %}{{ rings(fixture.height, (1, 0.2, 0.05), "glowing") }}{% endcall %}{% endif %}
{% if form == "plant" %}
{% call part(name ~ " watered") %}{{ leaves((0.2, 0.55, 0.22), 5) }}{% endcall %}{% call part(name ~ " dry") %}{{ leaves((0.55, 0.4, 0.2), 48) }}{% endcall %}
{% endif %}
{% if form == "rug" %}{% call part(name ~ " dusty") %}{% for fluff in range(22) %}
  <geom type="ellipsoid" pos="{{ v(1.36 * chance('x', fluff) - 0.68, 0.9 * chance('y', fluff) - 0.45, 0.008) }}" euler="0 0 {{ fluff * 50 }}" size="0.055 0.028 0.005" rgba="0.72 0.72 0.72 1"/>
{% endfor %}{% endcall %}{% endif %}
{% endmacro %}
