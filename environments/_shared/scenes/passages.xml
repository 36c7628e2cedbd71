{# A passage about the middle of its wall. Its first room, the lower one, lies toward -y. #}
{% import "furniture.xml" as f %}
{% set TRIM, STEEL, STONE, PAINT = (0.33, 0.25, 0.2), (0.58, 0.61, 0.65), (0.62, 0.6, 0.57), (0.88, 0.86, 0.82) %}
{% set DOOR = ((0.3, 0.46, 0.5), (0.3, 0.34, 0.52), (0.36, 0.45, 0.33))[theme] %}
{% set MIDDLE = data.storey / 2 %}

{% macro frame(width, height, rgb) %}
{% for side in (-1, 1) %}{{ f.block((side * (width / 2 + 0.034), 0, height / 2), (0.036, 0.09, height / 2), rgb) }}{% endfor %}
{{ f.block((0, 0, height + 0.034), (width / 2 + 0.07, 0.09, 0.036), rgb) }}
{% endmacro %}

{% macro leaf(width, height) %}
{{ f.block((width / 2, 0, height / 2), (width / 2 - 0.004, 0.02, height / 2 - 0.004), DOOR) }}
{% for z, half in ((0.25, 0.16), (0.7, 0.21)) %}{{ f.block((width / 2, 0, z * height), (width * 0.33, 0.027, half * height), np.multiply(DOOR, 1.15)) }}{% endfor %}
{{ f.block((width - 0.12, 0, 1.0), (0.065, 0.06, 0.013), (0.85, 0.85, 0.87), material="glossy") }}
{% endmacro %}

{# It rises toward +y, to its top edge at the origin. #}
{% macro ramp(width, rise, run) %}
<geom type="mesh" mesh="{{ wedge(width / 2, run, rise) }}" rgba="0.36 0.38 0.41 1"/>
<body euler="{{ np.degrees(np.arctan2(rise, run)) }} 0 0">
  {% set length = np.hypot(rise, run) %}
  {% for side in (-1, 1) %}{{ f.block((side * (width / 2 - 0.025), -length / 2, 0), (0.025, length / 2, 0.003), (0.92, 0.76, 0.15)) }}{% endfor %}
</body>
{% endmacro %}

{% macro step(width, near, far, top, bottom) %}
{{ f.block((0, (near + far) / 2, (top + bottom - 0.025) / 2), (width / 2, (far - near) / 2, (top - bottom - 0.025) / 2), PAINT) }}
{{ f.timber((0, (near + far) / 2, top - 0.0125), (width / 2, (far - near) / 2 + 0.015, 0.0125), f.WALNUT) }}
{% endmacro %}

{% macro threshold(kind, width, upstand) %}
{% if kind == "sill" %}{{ f.block((0, 0, upstand / 2), (width / 2, 0.14, upstand / 2), (0.66, 0.3, 0.2)) }}
{% elif kind == "barrier" %}
  <geom pos="0 0 {{ upstand / 2 - 0.015 }}" size="{{ v(width / 2, 0.1, upstand / 2 - 0.015) }}" material="{{ surface('bricks', (0.62, 0.42, 0.34), solid=true) }}"/>
  {{ f.block((0, 0, upstand - 0.015), (width / 2, 0.12, 0.015), STONE) }}
{% elif kind == "ramped sill" %}
  {{ f.block((0, 0, upstand / 2), (width / 2, 0.09, upstand / 2), (0.36, 0.38, 0.41)) }}
  {% for turn in (0, 180) %}{% call f.place((0, 0, 0), turn) %}{% call f.place((0, -0.09, upstand)) %}{{ ramp(width, upstand, 0.95) }}{% endcall %}{% endcall %}{% endfor %}
{% elif kind == "ramp" %}{% call f.place((0, -0.07, 0)) %}{{ ramp(width, data.raised, 1.75) }}{% endcall %}
{% elif kind == "steps" %}{{ step(width + 0.14, -0.2, 0.07, 0.002, -data.raised) }}{{ step(width + 0.14, -0.6, -0.2, -data.raised / 2, -data.raised) }}
{% elif kind == "ledge" %}{{ step(width + 0.14, -0.13, 0.07, 0.002, -data.raised) }}
{% endif %}
{% endmacro %}

{% macro shaft(half, depth, rgb) %}
{% set top = data.storey + 2.6 %}
{% for side in (-1, 1) %}{{ f.block((side * (half + 0.02), depth / 2 + 0.07, top / 2), (0.02, depth / 2, top / 2), np.multiply(rgb, 0.93)) }}{% endfor %}
{{ f.block((0, depth + 0.09, top / 2), (half, 0.02, top / 2), rgb) }}
{{ f.block((0, depth / 2 + 0.07, top), (half, depth / 2, 0.02), PAINT, material="glowing") }}
{{ f.block((0, depth / 2 + 0.07, -0.02), (half, depth / 2, 0.02), STONE) }}
{% endmacro %}

{# Up on the left, and back on the right. #}
{% macro stairs(width) %}
{% set count, tread = (MIDDLE / data.rise) | round | int, 0.27 %}
{% set landing = 0.25 + (count - 1) * tread %}
{{ shaft(width / 2, landing + 1.15, PAINT) }}
{% for number in range(1, count) %}
{% call f.place((-width / 4, 0, 0)) %}{{ step(width / 2, 0.25 + (number - 1) * tread, 0.25 + number * tread, number * data.rise, 0) }}{% endcall %}
{% call f.place((width / 4, 0, 0)) %}{{ step(width / 2, landing - number * tread, landing - (number - 1) * tread, MIDDLE + number * data.rise, MIDDLE + (number - 2) * data.rise) }}{% endcall %}
{% endfor %}
{{ step(width, landing, landing + 1.22, MIDDLE, 0) }}{{ step(width, 0.07, 0.25, data.storey, data.storey - 0.4) }}
{% for x, low, high in ((-0.04, 0, MIDDLE), (0.04, data.storey, MIDDLE)) %}
<geom type="capsule" fromto="{{ v(x, 0.2, low + 0.95, x, landing, high + 0.95) }}" size="0.025" rgba="{{ v(TRIM, 1) }}"/>
{% for share in np.linspace(0, 1, 6) %}{% set y, z = 0.2 + share * (landing - 0.2), low + share * (high - low) %}{{ f.block((x, y, z + 0.45), (0.012, 0.012, 0.5), TRIM) }}{% endfor %}
{% endfor %}
{% for z in (0.5, 0.95) %}{{ f.block((-width / 4, 0.18, data.storey + z), (width / 4, 0.02, 0.02), TRIM) }}{% endfor %}
{{ f.block((0, 0.075, data.storey - 0.35), (width / 2, 0.005, 0.34), PAINT) }}{{ f.block((0, 0.075, data.storey + 2.5), (width / 2, 0.005, 0.18), PAINT) }}
{% endmacro %}

{% macro ladder(width) %}
{{ shaft(width / 2, 1.0, (0.7, 0.68, 0.64)) }}
{% set top = data.storey + 1.25 %}
{% for side in (-1, 1) %}{{ f.block((side * 0.26, 0.92, top / 2), (0.025, 0.025, top / 2), (0.75, 0.2, 0.13)) }}{% endfor %}
{% for z in np.arange(0.28, top, 0.28) %}{{ f.block((0, 0.92, z), (0.26, 0.018, 0.018), (0.75, 0.2, 0.13)) }}{% endfor %}
{{ f.block((0, 0.075, data.storey - 0.46), (width / 2, 0.005, 0.46), PAINT) }}
{% endmacro %}

{% macro cabin(width, height) %}
{% set wall = surface("brushed", STEEL, solid=true) %}
{% for side in (-1, 1) %}<geom pos="{{ v(side * 0.74, 0.85, 1.1) }}" size="0.02 0.78 1.1" material="{{ wall }}"/>{% endfor %}
<geom pos="0 1.63 1.1" size="0.74 0.02 1.1" material="{{ wall }}"/>
{{ f.block((0, 0.85, -0.02), (0.74, 0.78, 0.02), (0.25, 0.25, 0.28)) }}{{ f.block((0, 0.85, 2.2), (0.74, 0.78, 0.02), (1, 1, 0.95), material="glowing") }}
{{ f.block((0, 1.56, 0.92), (0.68, 0.018, 0.018), (0.85, 0.85, 0.87), material="glossy") }}
{{ f.sign((0, -0.095, height + 0.22), 0.26, 0.11, "LIFT", (0.12, 0.25, 0.5), (1, 1, 1)) }}
{% for x, y in ((width / 2 + 0.2, -0.08), (0.45, 1.6)) %}
{{ f.block((x, y, 1.22), (0.06, 0.012, 0.13), (0.2, 0.2, 0.22)) }}
{% for z in (1.17, 1.27) %}<geom type="cylinder" pos="{{ v(x, y, z) }}" euler="90 0 0" size="0.03 0.02" rgba="1 0.8 0.3 1" material="glowing"/>{% endfor %}
{% endfor %}
{% endmacro %}

{% macro passage(passage, number) %}
{% set width, height = passage.size %}
{% set levels = (0, data.storey) if passage.opening in ("stairs", "lift", "ladder") else (0,) %}
<body name="frame {{ number }}">
{% for z in levels %}{% call f.place((0, 0, z)) %}{{ frame(width, height, STEEL if passage.opening == "lift" else TRIM) }}{% endcall %}{% endfor %}
</body>
{% for z in levels %}{{ f.block((0, 0, z - 0.01), (width / 2, 0.071, 0.01), (0.62, 0.55, 0.46)) }}{% endfor %}
<body name="threshold {{ number }}">{{ threshold(passage.threshold, width, passage.upstand) }}</body>
<body name="door {{ number }}">
{% if passage.door == "shut" %}{% call f.place((-width / 2, 0, 0)) %}{{ leaf(width, height) }}{% endcall %}
{% elif passage.door == "open" %}{% call f.place((-width / 2 - 0.03, 0.13, 0), 140) %}{{ leaf(width, height) }}{% endcall %}{% endif %}
</body>
<body name="shaft {{ number }}">
{% if passage.opening == "stairs" %}{{ stairs(width) }}{% elif passage.opening == "ladder" %}{{ ladder(width) }}
{% elif passage.opening == "lift" %}{% for z in levels %}{% call f.place((0, 0, z)) %}{{ cabin(width, height) }}{% endcall %}{% endfor %}{% endif %}
</body>
{% endmacro %}
