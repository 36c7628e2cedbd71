{# Each thing stands on its origin and faces -y. Geoms of group 1 take its paint. `look` is a small number that varies it. #}
{% import "furniture.xml" as f %}
{% set DARK, PALE, STEEL, BARK = (0.1, 0.1, 0.11), (0.93, 0.92, 0.88), (0.35, 0.37, 0.4), (0.36, 0.27, 0.2) %}

{% macro painted(at, half, material="matte") %}<geom pos="{{ v(at) }}" size="{{ v(half) }}" group="1" material="{{ material }}"/>{% endmacro %}
{% macro soft(at, half, radius) %}<geom type="mesh" mesh="{{ rounded(half, radius) }}" pos="{{ v(at) }}" group="1"/>{% endmacro %}
{% macro turned(at, profile, rgb=none, sides=10, material="matte") %}
<geom type="mesh" mesh="{{ lathe(profile, sides) }}" pos="{{ v(at) }}" material="{{ material }}" {% if rgb is none %}group="1"{% else %}rgba="{{ v(rgb, 1) }}"{% endif %}/>
{% endmacro %}
{% macro post(x, y, height, radius, rgb=STEEL) %}{{ f.block((x, y, height / 2), (radius, radius, height / 2), rgb) }}{% endmacro %}
{% macro lump(at, size, strength, rgb=none) %}
{% set profile = ((0, -size[1]), (size[0] * 0.7, -size[1] * 0.7), (size[0], 0), (size[0] * 0.7, size[1] * 0.7), (0, size[1])) %}
{{ turned(at, profile, rgb, 8, surface("grit", (0.85, 0.85, 0.85), solid=true, gloss=0, strength=strength)) }}
{% endmacro %}
{% macro board(at, half_width, half_height, look) %}
<geom pos="{{ v(at) }}" euler="90 0 0" size="{{ half_width }} {{ half_height }} 0.02" group="1" material="{{ surface('sign', (1, 1, 1), text=data.words[look % 4], aspect=3) }}"/>
{% endmacro %}
{% macro wheel(x, y) %}<geom type="mesh" mesh="{{ lathe(((0, -0.1), (0.34, -0.1), (0.34, 0.1), (0, 0.1)), 10) }}" pos="{{ x }} {{ y }} 0.34" euler="90 0 0" rgba="{{ v(DARK, 1) }}"/>{% endmacro %}

{% macro seat(half) %}
{{ soft((0, 0, 0.26), (half, 0.42, 0.2), 0.06) }}{{ soft((0, 0.33, 0.55), (half, 0.11, 0.3), 0.08) }}
{% for side in (-1, 1) %}{{ soft((side * half, 0, 0.34), (0.1, 0.44, 0.3), 0.07) }}{% endfor %}
{{ f.block((half * 0.45, 0.16, 0.62), (0.17, 0.05, 0.16), PALE) }}
{% endmacro %}
{% macro sofa(look) %}{{ seat(0.95) }}{% endmacro %}
{% macro armchair(look) %}{{ seat(0.4) }}{% endmacro %}
{% macro vase(at) %}{{ turned(at, ((0.05, 0), (0.11, 0.1), (0.04, 0.24), (0.06, 0.3)), sides=8) }}{% endmacro %}
{% macro table(half_width, half_depth) %}
{{ f.timber((0, 0, 0.73), (half_width, half_depth, 0.025)) }}
{% for x in (-1, 1) %}{% for y in (-1, 1) %}{{ post(x * (half_width - 0.06), y * (half_depth - 0.06), 0.72, 0.03, f.WOOD) }}{% endfor %}{% endfor %}
{% endmacro %}
{% macro dining(look) %}
{{ table(0.8, 0.45) }}{{ vase((0.2, 0, 0.75)) }}
{% for y in (-0.62, 0.62) %}{{ painted((-y / 2, y, 0.44), (0.21, 0.2, 0.025)) }}{{ painted((-y / 2, y * 1.3, 0.47), (0.21, 0.02, 0.47)) }}{{ post(-y / 2, y * 0.8, 0.43, 0.025) }}{% endfor %}
{% endmacro %}
{% macro desk(look) %}
{{ table(0.7, 0.38) }}{{ painted((0.42, 0, 0.45), (0.2, 0.33, 0.25)) }}{{ post(-0.1, 0.15, 0.9, 0.025, DARK) }}
{{ f.block((-0.1, 0.12, 1.02), (0.3, 0.015, 0.19), DARK) }}{{ f.face((-0.1, 0.1, 1.02), 0.28, 0.17, surface("landscape", (0.5, 0.6, 0.46), glow=0.3, seed=10)) }}
{% endmacro %}
{% macro sideboard(look) %}
{{ f.timber((0, 0, 0.42), (0.8, 0.26, 0.42)) }}{{ vase((-0.4 + 0.25 * (look % 4), 0, 0.84)) }}
{% for x in (-0.52, 0, 0.52) %}{{ painted((x, -0.26, 0.44), (0.24, 0.012, 0.34)) }}{{ f.block((x, -0.28, 0.68), (0.07, 0.008, 0.012), DARK) }}{% endfor %}
{% endmacro %}
{% macro bookcase(look) %}
{{ painted((0, 0.1, 1), (0.6, 0.08, 1)) }}
{% for level in range(5) %}
{{ f.timber((0, 0, 0.05 + 0.4 * level), (0.6, 0.2, 0.02)) }}
{% for pile in range(3) %}{% set luck = chance("books", look, level, pile) %}
{{ f.block((0.37 * (pile - 1), -0.05, 0.17 + 0.4 * level + 0.04 * luck), (0.06 + 0.11 * luck, 0.1, 0.1 + 0.04 * luck), data.accents[(luck * 97) | int % 6]) }}
{% endfor %}{% endfor %}
{% endmacro %}
{% macro piano(look) %}
{{ painted((0, 0.15, 0.65), (0.75, 0.22, 0.65), "glossy") }}{{ f.block((0, -0.2, 0.68), (0.75, 0.16, 0.05), DARK) }}
{{ f.block((0, -0.24, 0.735), (0.66, 0.11, 0.012), PALE) }}{{ f.block((0, -0.08, 1), (0.2, 0.005, 0.13), PALE) }}
{% for x in (-0.7, 0.7) %}{{ post(x, -0.3, 0.65, 0.035, DARK) }}{% endfor %}
{% endmacro %}
{% macro fridge(look) %}
{{ soft((0, 0, 0.95), (0.4, 0.33, 0.95), 0.05) }}{{ f.block((0, -0.33, 1.25), (0.39, 0.004, 0.012), DARK) }}
{% for z in (0.95, 1.5) %}{{ f.block((-0.3, -0.35, z), (0.018, 0.02, 0.16), PALE) }}{% endfor %}
{% endmacro %}
{% macro lamp(look) %}
{{ turned((0, 0, 0), ((0.18, 0), (0.16, 0.03), (0.018, 0.05), (0.018, 1.45)), DARK, 8) }}{{ turned((0, 0, 1.38), ((0, 0), (0.28, 0), (0.16, 0.36), (0, 0.36)), material="glowing") }}
{% endmacro %}
{% macro plant(look) %}
{{ turned((0, 0, 0), ((0.16, 0), (0.24, 0.42), (0, 0.42))) }}{{ post(0, 0, 0.8, 0.02, BARK) }}
{{ lump((0.05, 0, 0.85), (0.36, 0.24), 0.3, (0.25, 0.5, 0.22)) }}{{ lump((-0.06, 0, 1.1), (0.26, 0.2), 0.3, (0.32, 0.58, 0.25)) }}
{% endmacro %}
{% macro boxes(look) %}
{{ f.timber((0, 0, 0.25), (0.5, 0.33, 0.25)) }}{{ painted((0.12, 0, 0.72), (0.3, 0.25, 0.22)) }}{{ f.block((0.12, -0.25, 0.74), (0.14, 0.004, 0.07), PALE) }}
{% endmacro %}

{% macro picture(look) %}
{{ painted((0, -0.01, 0.45), (0.6, 0.015, 0.45)) }}{{ f.face((0, -0.03, 0.45), 0.53, 0.38, surface("print", data.accents[look % 3], seed=look % 3)) }}
{% endmacro %}
{% macro window(look) %}
{% call f.place((0, 0, 0.7)) %}{{ f.window(0.55, 0.65) }}{% endcall %}
{% for x in (-0.68, 0.68) %}{{ painted((x, -0.06, 0.7), (0.12, 0.02, 0.72)) }}{% endfor %}
{% endmacro %}
{% macro clock(look) %}{{ painted((0, 0, 0.3), (0.3, 0.01, 0.3)) }}{% call f.place((0, -0.02, 0.3)) %}{{ f.clock(0.26) }}{% endcall %}{% endmacro %}
{% macro notice(look) %}{{ board((0, -0.02, 0.25), 0.6, 0.22, look) }}{% endmacro %}

{% macro vehicle(half_length, middle, cabin, roof) %}
{{ soft((0, 0, 0.62), (half_length, 0.85, 0.36), 0.2) }}{{ f.block((middle, 0, roof / 2 + 0.35), (cabin, 0.76, roof / 2 - 0.37), (0.14, 0.18, 0.22), 0.22, "glossy") }}
{{ painted((middle, 0, roof - 0.02), (cabin - 0.18, 0.62, 0.03)) }}{{ painted((middle, 0, roof / 2 + 0.35), (0.08, 0.77, roof / 2 - 0.45)) }}
{% for y in (-0.78, 0.78) %}{{ wheel(0.7 - half_length, y) }}{{ wheel(half_length - 0.7, y) }}{{ f.block((half_length - 0.12, y * 0.85, 0.8), (0.1, 0.14, 0.07), PALE) }}{% endfor %}
{% endmacro %}
{% macro car(look) %}{{ vehicle(2.0, -0.2, 1.1, 1.45) }}{% endmacro %}
{% macro van(look) %}{{ vehicle(2.3, 1.0, 0.7, 1.7) }}{{ f.block((-0.95, 0, 1.4), (1.3, 0.9, 0.7), PALE) }}{{ board((-0.95, -0.9, 1.45), 1.1, 0.36, look) }}{% endmacro %}
{% macro bench(look) %}
{{ painted((0, 0, 0.44), (0.9, 0.22, 0.025)) }}{% for z in (0.62, 0.8) %}{{ painted((0, 0.24, z), (0.9, 0.015, 0.06)) }}{% endfor %}
{% for x in (-0.75, 0.75) %}{{ f.block((x, 0, 0.21), (0.03, 0.2, 0.21), DARK) }}{{ post(x, 0.27, 0.86, 0.025, DARK) }}{% endfor %}
{% endmacro %}
{% macro streetlamp(look) %}
{{ turned((0, 0, 0), ((0.14, 0), (0.12, 0.7), (0.05, 0.8), (0.04, 3.3)), DARK, 8) }}{{ painted((0.25, 0, 2.5), (0.2, 0.01, 0.4)) }}
{{ turned((0, 0, 3.3), ((0.08, 0), (0.2, 0.35), (0, 0.5)), (1, 0.95, 0.75), 6, "glowing") }}
{% endmacro %}
{% macro kiosk(look) %}
{{ painted((0, 0, 1.05), (1.1, 0.7, 1.05), surface("planks", (0.95, 0.95, 0.95), solid=true)) }}{{ f.block((0, -0.1, 2.12), (1.22, 0.9, 0.05), PALE) }}
{{ f.block((0, -0.7, 1.45), (0.85, 0.01, 0.4), DARK) }}{{ f.timber((0, -0.82, 1.02), (0.95, 0.12, 0.03)) }}{{ board((0, -0.6, 2.44), 0.85, 0.26, look) }}
{% for x in range(4) %}{{ f.block((0.42 * x - 0.63, -0.8, 1.16), (0.12, 0.06, 0.11), data.accents[(x + look) % 6]) }}{% endfor %}
{% endmacro %}
{% macro signpost(look) %}{{ post(0, 0.05, 2.5, 0.035, BARK) }}{{ board((0, 0, 2.2), 0.55, 0.2, look) }}{{ board((0.1, 0, 1.75), 0.45, 0.16, look + 1) }}{% endmacro %}
{% macro postbox(look) %}
{{ turned((0, 0, 0), ((0.25, 0), (0.25, 1.15), (0.28, 1.17), (0.18, 1.3), (0, 1.35))) }}{{ f.block((0, -0.24, 1), (0.12, 0.02, 0.025), DARK) }}{{ f.block((0, -0.24, 0.7), (0.09, 0.02, 0.12), PALE) }}
{% endmacro %}
{% macro parasol(look) %}
{{ turned((0, 0, 0), ((0.25, 0), (0.03, 0.05), (0.03, 0.7), (0.45, 0.71), (0.45, 0.75), (0.02, 0.76), (0.02, 2)), PALE) }}
{{ turned((0, 0, 1.95), ((0, 0.05), (1, 0), (1, 0.08), (0, 0.45)), sides=8) }}
{% endmacro %}
{% macro shop(look) %}{% set storeys = 1 + look % 3 %}{% set top = 3 + 3 * storeys %}
{{ f.block((0, 0.02, top / 2), (3, 0.98, top / 2), np.multiply(data.accents[look % 6], 0.35) + 0.3) }}{{ f.block((0, 0, top), (3.05, 1.15, 0.15), STEEL) }}
<geom pos="0 -1 {{ 3 + 1.5 * storeys }}" euler="90 0 0" size="3 {{ 1.5 * storeys }} 0.01" group="1" material="{{ surface('facade', (0.95, 0.95, 0.95), metres=6) }}"/>
{{ board((0, -1.02, 2.65), 1.3, 0.35, look) }}{{ f.block((1.9, -1, 1.05), (0.5, 0.02, 1.05), data.accents[(look + 2) % 6]) }}
{{ f.block((-0.8, -1, 1.35), (1.7, 0.02, 0.8), (0.15, 0.2, 0.25)) }}{{ f.face((-1.6 + look % 2 * 1.5, -1.03, 1.3), 0.5, 0.55, surface("print", data.accents[look % 2], seed=look % 2)) }}
{% endmacro %}

{% macro tree(look) %}
{{ turned((0, 0, 0), ((0.22, 0), (0.13, 0.5), (0.1, 2.4)), BARK, 6) }}
{% for part in range(3) %}{% set angle = 2.1 * part + look %}{{ lump((0.45 * np.cos(angle), 0.45 * np.sin(angle), 2.5 + 0.4 * part), (0.95, 0.8), 0.3) }}{% endfor %}
{% endmacro %}
{% macro pine(look) %}
{{ post(0, 0, 1, 0.11, BARK) }}
{{ turned((0, 0, 0.7), ((0, 0), (1.1, 0), (0.45, 1.2), (0.85, 1.2), (0.25, 2.4), (0.55, 2.4), (0, 3.5 + 0.15 * (look % 4))), none, 8, surface("grit", (0.85, 0.85, 0.85), solid=true, gloss=0, strength=0.3)) }}
{% endmacro %}
{% macro bush(look) %}
{{ lump((-0.15, 0, 0.4), (0.55, 0.48), 0.3) }}{{ lump((0.35, -0.1, 0.28), (0.38, 0.33), 0.3) }}
{% for bloom in range(5) %}{{ f.block((0.22 * bloom - 0.45, -0.44, 0.25 + 0.35 * chance("bloom", look, bloom)), (0.035, 0.035, 0.035), data.accents[look % 6]) }}{% endfor %}
{% endmacro %}
{% macro rock(look) %}{{ lump((-0.1, 0, 0.3), (0.65, 0.4 + 0.06 * (look % 4)), 0.12, (0.62, 0.6, 0.58)) }}{{ lump((0.5, -0.25, 0.12), (0.33, 0.26), 0.12, (0.5, 0.49, 0.47)) }}{% endmacro %}
{% macro logs(look) %}
{% for y, z in ((-0.19, 0.17), (0.19, 0.17), (0, 0.47)) %}<geom type="mesh" mesh="{{ lathe(((0, -0.85), (0.18, -0.85), (0.18, 0.85), (0, 0.85)), 8) }}" pos="{{ y / 2 }} {{ y }} {{ z }}" euler="0 90 0" material="{{ surface('wood', f.WOOD, solid=true) }}"/>{% endfor %}
{% endmacro %}
{% macro tent(look) %}{{ turned((0, 0, 0), ((1.2, 0), (1.15, 0.8), (0, 1.8)), sides=8) }}{{ f.block((0, -1.17, 0.4), (0.25, 0.04, 0.4), DARK) }}{% endmacro %}
{% macro fence(look) %}
{% for x in (-1.4, -0.47, 0.47, 1.4) %}{{ post(x, 0, 1, 0.05, BARK) }}{% endfor %}{% for z in (0.4, 0.8) %}{{ painted((0, -0.06, z), (1.5, 0.015, 0.06)) }}{% endfor %}
{% endmacro %}
{% macro cabin(look) %}
{{ painted((0, 0, 1.2), (2, 1.4, 1.2), surface("planks", (0.95, 0.95, 0.95), solid=true)) }}{{ post(1, 0, 3.7, 0.2) }}{{ f.block((-0.9, -1.4, 0.95), (0.42, 0.02, 0.95), BARK) }}
{% for side in (-1, 1) %}<geom pos="0 {{ side * 0.8 }} 2.85" euler="{{ -side * 32 }} 0 0" size="2.2 0.98 0.06" rgba="0.3 0.24 0.23 1"/>{% endfor %}
<geom pos="0 0 2.3" euler="45 0 0" size="1.95 0.7 0.7" group="1"/>{{ f.block((0.8, -1.4, 1.4), (0.55, 0.02, 0.45), PALE) }}
{% for x in (0.54, 1.06) %}{{ f.block((x, -1.42, 1.4), (0.22, 0.02, 0.38), (0.2, 0.27, 0.35)) }}{% endfor %}
{% endmacro %}

{% macro patterned(look) %}{{ surface(("rug", "print", "pegboard")[look % 3], (0.6, 0.6, 0.6), solid=true) }}{% endmacro %}
{% macro cube(look) %}{{ painted((0, 0, 0.55), (0.55, 0.55, 0.55), patterned(look)) }}{% endmacro %}
{% macro orb(look) %}{{ post(0, 0, 0.8, 0.3, PALE) }}<geom type="sphere" pos="0 0 1.33" size="0.55" group="1" material="{{ patterned(look) }}"/>{% endmacro %}
{% macro spire(look) %}{{ turned((0, 0, 0), ((0.6, 0), (0.1, 1.7), (0.35, 2), (0, 2.4)), none, 4 + look % 3, patterned(look)) }}{% endmacro %}
{% macro arch(look) %}{% for x in (-0.85, 0.85) %}{{ painted((x, 0, 1.05), (0.22, 0.25, 1.05), patterned(look)) }}{% endfor %}{{ f.block((0, 0, 2.35), (1.1, 0.3, 0.25), data.accents[look % 6]) }}{% endmacro %}
{% macro totem(look) %}
{% for level in range(4) %}{% call f.place((0, 0, 0.34 + 0.67 * level), 25 * level) %}
{{ painted((0, 0, 0), (0.33, 0.33, 0.33), patterned(look)) if level % 2 else f.block((0, 0, 0), (0.33, 0.33, 0.33), data.accents[(look + level) % 6]) }}
{% endcall %}{% endfor %}
{% endmacro %}

{# What flies goes toward +x. #}
{% macro balloon() %}{{ turned((0, 0, 0), ((0, -0.15), (0.08, -0.07), (0.11, 0.02), (0.08, 0.1), (0, 0.13)), material="glossy") }}{{ f.block((0, 0, -0.33), (0.003, 0.003, 0.18), PALE) }}{% endmacro %}
{% macro bird() %}
{{ f.block((0, 0, 0), (0.13, 0.03, 0.03), DARK) }}
{% for side in (-1, 1) %}<geom pos="0 {{ side * 0.14 }} 0.07" euler="{{ side * 28 }} 0 0" size="0.06 0.15 0.012" rgba="{{ v(DARK, 1) }}"/>{% endfor %}
{% endmacro %}
{% macro crystal() %}{{ turned((0, 0, 0), ((0, -0.2), (0.16, 0), (0, 0.2)), none, 4, "glowing") }}{% endmacro %}
