{# Scenery that any scene can import. Each piece stands on its origin and faces -y; `turn` is about z, in degrees. #}
{% set OAK, WALNUT, BIRCH = (0.72, 0.6, 0.46), (0.55, 0.45, 0.37), (0.84, 0.76, 0.64) %}
{% set WOOD = (OAK, BIRCH, WALNUT)[theme] %}
{% set QUIET = ((0.45, 0.5, 0.56), (0.62, 0.52, 0.47), (0.5, 0.56, 0.5), (0.8, 0.77, 0.68), (0.3, 0.31, 0.35), (0.66, 0.66, 0.7)) %}

{% macro place(at, turn=0) %}<body pos="{{ v(at) }}" euler="0 0 {{ turn }}">{{ caller() }}</body>{% endmacro %}

{% macro block(at, half, rgb, radius=0, material="matte") %}
{% if radius %}<geom type="mesh" mesh="{{ rounded(half, radius) }}" pos="{{ v(at) }}" rgba="{{ v(rgb, 1) }}" material="{{ material }}"/>
{% else %}<geom pos="{{ v(at) }}" size="{{ v(half) }}" rgba="{{ v(rgb, 1) }}" material="{{ material }}"/>{% endif %}
{% endmacro %}

{% macro timber(at, half, tone=WOOD) %}<geom pos="{{ v(at) }}" size="{{ v(half) }}" material="{{ surface('wood', tone, solid=true) }}"/>{% endmacro %}

{# An upright face that shows a whole material, such as a picture or a sign. #}
{% macro face(at, half_width, half_height, material, group=0) %}<geom group="{{ group }}" pos="{{ v(at) }}" euler="90 0 0" size="{{ half_width }} {{ half_height }} 0.002" material="{{ material }}"/>{% endmacro %}

{% macro sign(at, half_width, half_height, text, tone=(0.95, 0.95, 0.92), ink=(0.1, 0.1, 0.12)) %}
{{ face(at, half_width, half_height, surface("sign", tone, text=text, aspect=half_width / half_height, ink=ink, glow=0.15)) }}
{% endmacro %}

{# The first light is the one that casts shadows, and that `vary` moves. It shines on the body `middle`. #}
{% macro daylight(source, middle, strength=0.42, cutoff=65) %}
<body name="middle" pos="{{ v(middle) }}"/>
<light pos="{{ v(source) }}" mode="targetbody" target="middle" castshadow="true" cutoff="{{ cutoff }}" exponent="1" diffuse="{{ v(strength, strength * 0.97, strength * 0.91) }}" specular="0.35 0.35 0.35"/>
<light type="directional" dir="-0.6 0.5 -0.5" diffuse="0.14 0.15 0.17"/>
{% endmacro %}

{# Floor, ceiling and four walls, from two opposite corners of the floor. The light must be inside it, and they are the backdrop (group 2). #}
{% macro room(low, high, floor, wall, height=2.7) %}
{% set x, y, across, along = (low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (high[0] - low[0]) / 2, (high[1] - low[1]) / 2 %}
<geom type="plane" group="2" pos="{{ x }} {{ y }} 0" size="{{ across }} {{ along }} 1" material="{{ floor }}"/>
<geom type="plane" group="2" pos="{{ x }} {{ y }} {{ height }}" euler="180 0 0" size="{{ across }} {{ along }} 1" material="glowing" rgba="0.7 0.69 0.67 1"/>
{% for at, turn, half in (((x, high[1], 0), 0, across), ((high[0], y, 0), -90, along), ((low[0], y, 0), 90, along), ((x, low[1], 0), 180, across)) %}
{% call place(at, turn) %}
  <geom type="plane" group="2" pos="0 0 {{ height / 2 }}" euler="90 0 0" size="{{ half }} {{ height / 2 }} 1" material="{{ wall }}"/>
  {{ block((0, -0.008, 0.05), (half, 0.008, 0.05), (0.92, 0.91, 0.88)) }}
{% endcall %}
{% endfor %}
{% endmacro %}

{% macro table(half_width, half_depth, height=0.75, tone=WOOD) %}
{{ timber((0, 0, height - 0.021), (half_width, half_depth, 0.02), tone) }}
<geom pos="0 0 {{ height - 0.001 }}" size="{{ half_width }} {{ half_depth }} 0.001" material="{{ surface('wood', tone, gloss=0.2) }}"/>
{% for x in (-1, 1) %}{% for y in (-1, 1) %}
{{ timber((x * (half_width - 0.06), y * (half_depth - 0.06), height / 2 - 0.02), (0.028, 0.028, height / 2 - 0.02), tone) }}
{% endfor %}{% endfor %}
{% endmacro %}

{% macro chair(tone=WOOD) %}
{{ timber((0, 0, 0.44), (0.21, 0.21, 0.018), tone) }}
{% for x in (-0.185, 0.185) %}{{ timber((x, -0.185, 0.21), (0.018, 0.018, 0.21), tone) }}{{ timber((x, 0.19, 0.45), (0.018, 0.018, 0.45), tone) }}{% endfor %}
{% for z in (0.68, 0.84) %}{{ timber((0, 0.19, z), (0.185, 0.01, 0.04), tone) }}{% endfor %}
{% endmacro %}

{% macro sofa(half_width, rgb) %}
{{ block((0, 0, 0.2), (half_width, 0.42, 0.13), rgb, 0.04) }}{{ block((0, 0.33, 0.52), (half_width, 0.11, 0.3), rgb, 0.08) }}
{% for side in (-1, 1) %}
{{ block((side * half_width, 0, 0.36), (0.1, 0.44, 0.27), rgb, 0.07) }}
{{ block((side * (half_width - 0.1) / 2, -0.07, 0.39), ((half_width - 0.11) / 2, 0.35, 0.075), np.multiply(rgb, 1.1), 0.06) }}
{{ block((side * half_width, -0.33, 0.04), (0.03, 0.03, 0.04), (0.2, 0.17, 0.15)) }}
{% endfor %}
{% endmacro %}

{% macro cabinet(half_width, height, rgb, doors=2, half_depth=0.25) %}
{{ block((0, 0, height / 2), (half_width, half_depth, height / 2), np.multiply(rgb, 0.7)) }}
{{ timber((0, -0.01, height + 0.015), (half_width + 0.015, half_depth + 0.025, 0.015)) }}
{% for door in range(doors) %}{% set x = half_width * ((2 * door + 1) / doors - 1) %}
{{ block((x, -half_depth, height / 2 + 0.03), (half_width / doors - 0.006, 0.01, height / 2 - 0.04), rgb) }}
{{ block((x, -half_depth - 0.02, height - 0.09), (0.05, 0.006, 0.007), (0.2, 0.2, 0.22)) }}
{% endfor %}
{% endmacro %}

{# Hung on a wall, about its origin. #}
{% macro picture(half_width, half_height, kind="print", seed=0) %}
{{ block((0, -0.012, 0), (half_width + 0.018, 0.012, half_height + 0.018), (0.17, 0.15, 0.14)) }}
{{ face((0, -0.024, 0), half_width, half_height, surface(kind, QUIET[2 if kind == "landscape" else (seed + theme) % 3], seed=seed)) }}
{% endmacro %}

{% macro window(half_width, half_height, seed=0) %}
{{ face((0, -0.004, 0), half_width, half_height, surface("landscape", (0.5, 0.6, 0.46), glow=0.3, seed=seed + 10)) }}
{% for x in (-1, 0, 1) %}{{ block((x * half_width, -0.02, 0), (0.025 if x else 0.014, 0.02, half_height + 0.025), (0.95, 0.95, 0.93)) }}{% endfor %}
{% for z in (-1, 0.3, 1) %}{{ block((0, -0.019, z * half_height), (half_width, 0.019, 0.012 if z == 0.3 else 0.025), (0.95, 0.95, 0.93)) }}{% endfor %}
{{ block((0, -0.05, -half_height - 0.035), (half_width + 0.06, 0.05, 0.012), (0.95, 0.95, 0.93)) }}
{% endmacro %}

{% macro clock(radius=0.13) %}
<geom type="cylinder" euler="90 0 0" size="{{ radius }} 0.02" rgba="0.15 0.15 0.17 1"/>
<geom type="cylinder" euler="90 0 0" size="{{ radius * 0.88 }} 0.022" rgba="0.96 0.95 0.92 1"/>
{% for turn, length in ((50, 0.35), (-65, 0.25)) %}<body euler="0 {{ turn }} 0">{{ block((0, -0.024, radius * length), (0.005, 0.002, radius * length), (0.1, 0.1, 0.1)) }}</body>{% endfor %}
{% endmacro %}

{# A row of books and pots, to stand on a shelf. #}
{% macro clutter(half_width, seed=0) %}
{% set row = namespace(x=0.02 - half_width) %}
{% for index in range(40) if row.x < half_width - 0.09 %}
{% set luck, rgb = chance("clutter", seed, index), QUIET[(chance("tone", seed, index) * 6) | int] %}
{% if luck < 0.14 %}
<geom type="mesh" mesh="{{ lathe(((0, 0), (0.03, 0), (0.048, 0.05), (0.04, 0.1), (0.018, 0.13), (0.024, 0.16), (0, 0.16)), 12) }}" pos="{{ row.x + 0.06 }} 0 0" rgba="{{ v(rgb, 1) }}" material="glossy"/>
{% set row.x = row.x + 0.13 %}
{% else %}{% set width, height = 0.012 + 0.014 * luck, 0.075 + 0.045 * chance("height", seed, index) %}
{{ block((row.x + width, 0, height), (width, 0.07, height), rgb) }}
{% set row.x = row.x + 2 * width + (0.06 if luck > 0.9 else 0.002) %}
{% endif %}
{% endfor %}
{% endmacro %}

{# Hung on a wall. #}
{% macro shelf(half_width, seed=0) %}
{{ timber((0, -0.1, -0.012), (half_width, 0.1, 0.012)) }}{% call place((0, -0.09, 0)) %}{{ clutter(half_width, seed) }}{% endcall %}
{% endmacro %}

{% macro bookcase(half_width, shelves=4, seed=0) %}
{% set top = shelves * 0.36 + 0.06 %}
{% for x in (-half_width, half_width) %}{{ timber((x, 0, top / 2), (0.012, 0.15, top / 2)) }}{% endfor %}
{{ block((0, 0.14, top / 2), (half_width, 0.005, top / 2), np.multiply(WOOD, 0.6)) }}
{% for level in range(shelves + 1) %}
{{ timber((0, 0, 0.048 + level * 0.36), (half_width, 0.15, 0.012)) }}
{% if level < shelves %}{% call place((0, -0.05, 0.06 + level * 0.36)) %}{{ clutter(half_width, seed + level) }}{% endcall %}{% endif %}
{% endfor %}
{% endmacro %}

{# Its leaves are too grey to pass for green paint. #}
{% macro pot_plant(height=0.5, seed=0) %}
{% set r = height * 0.17 %}
<geom type="mesh" mesh="{{ lathe(((0, 0), (r * 0.75, 0), (r, r * 1.7), (r * 0.88, r * 1.7), (r * 0.85, r * 1.5), (0, r * 1.5)), 14) }}" rgba="0.86 0.84 0.8 1"/>
{% for leaf in range(11) %}
<body pos="0 0 {{ r * 1.4 }}" euler="0 0 {{ leaf * 137 }}"><body euler="0 {{ 6 + 38 * chance('leaf', seed, leaf) }} 0">
  <geom type="ellipsoid" pos="0 0 {{ height * 0.36 }}" size="{{ v(height * 0.012, height * 0.06, height * 0.38) }}" rgba="{{ v(np.multiply((0.33, 0.43, 0.3), 0.8 + 0.4 * chance('shade', seed, leaf)), 1) }}"/>
</body></body>
{% endfor %}
{% endmacro %}
