{# Each thing stands on its origin and faces -y. Geoms of group 1 take its colour. Each mark is a body of its own. #}
{% import "furniture.xml" as f %}
{% set WHITE, STEEL, DARK, WATER = (0.95, 0.95, 0.93), (0.72, 0.74, 0.78), (0.12, 0.12, 0.14), (0.3, 0.62, 0.98) %}
{% set FLESH = {"carrot": (0.97, 0.48, 0.08), "tomato": (0.88, 0.1, 0.08), "leek": (0.3, 0.62, 0.2)} %}
{# These lean back, so that they show their faces from in front and from above. #}
{% set LEANING = ("plate", "shirt", "towel", "jumper", "carrot", "leek", "knife") %}
{# For the others that can be marked: how far the front is from the middle, and how high. #}
{% set FRONTS = {"mug": (0.056, 0.07), "bowl": (0.082, 0.06), "tomato": (0.062, 0.07), "bread": (0.06, 0.06), "cheese": (0.055, 0.045)} %}

{% macro painted(kind, at, size, turn=(0, 0, 0)) %}<geom type="{{ kind }}" pos="{{ v(at) }}" euler="{{ v(turn) }}" size="{{ v(size) }}" group="1"/>{% endmacro %}
{% macro plain(kind, at, size, rgb, turn=(0, 0, 0)) %}<geom type="{{ kind }}" pos="{{ v(at) }}" euler="{{ v(turn) }}" size="{{ v(size) }}" rgba="{{ v(rgb, 1) }}"/>{% endmacro %}
{% macro turned(profile, rgb=none) %}<geom type="mesh" mesh="{{ lathe(profile) }}" material="glossy" {{ 'group="1"' if rgb is none else 'rgba="' ~ v(rgb, 1) ~ '"' }}/>{% endmacro %}
{% macro stance(kind) %}<body {{ 'pos="0 -0.05 0.008" euler="-28 0 0"' if kind in LEANING }}>{{ caller() }}</body>{% endmacro %}

{% macro shape(kind) %}
{% if kind == "plate" %}{{ painted("cylinder", (0, 0, 0.105), (0.105, 0.005), (90, 0, 0)) }}{{ plain("cylinder", (0, -0.002, 0.105), (0.072, 0.005), WHITE, (90, 0, 0)) }}
{% elif kind == "mug" %}{{ turned(((0, 0), (0.052, 0), (0.056, 0.125), (0.05, 0.125), (0.046, 0.02), (0, 0.02))) }}<geom type="mesh" mesh="{{ hoop(0.034, 0.009) }}" pos="0.066 0 0.065" euler="90 0 0" group="1"/>
{% elif kind == "bowl" %}{{ turned(((0, 0), (0.045, 0), (0.085, 0.045), (0.102, 0.09), (0.095, 0.09), (0.075, 0.045), (0, 0.02))) }}
{% elif kind == "pot" %}{{ turned(((0, 0), (0.09, 0), (0.092, 0.13), (0.086, 0.13), (0.084, 0.02), (0, 0.02)), STEEL) }}{% for side in (-1, 1) %}{{ f.block((side * 0.104, 0, 0.11), (0.015, 0.03, 0.006), DARK) }}{% endfor %}
{% elif kind == "knife" %}{{ plain("ellipsoid", (0.008, 0, 0.17), (0.026, 0.004, 0.1), (0.86, 0.88, 0.92)) }}{{ f.block((0, 0, 0.05), (0.014, 0.009, 0.05), DARK, 0.008) }}
{% elif kind == "carrot" %}{{ turned(((0, 0), (0.01, 0.005), (0.028, 0.12), (0.033, 0.18), (0, 0.19)), FLESH.carrot) }}{% for lean in (-25, 0, 25) %}{{ plain("ellipsoid", (lean / 1200, 0, 0.22), (0.009, 0.006, 0.042), FLESH.leek, (0, lean, 0)) }}{% endfor %}
{% elif kind == "leek" %}{{ plain("capsule", (0, 0, 0.08), (0.026, 0.06), (0.92, 0.95, 0.82)) }}{% for lean in (-16, 0, 16) %}{{ plain("ellipsoid", (lean / 900, 0, 0.19), (0.02, 0.016, 0.075), FLESH.leek, (0, lean, 0)) }}{% endfor %}
{% elif kind == "tomato" %}{{ plain("ellipsoid", (0, 0, 0.055), (0.066, 0.066, 0.056), FLESH.tomato) }}{% for turn in (0, 60, 120) %}{{ plain("ellipsoid", (0, 0, 0.11), (0.032, 0.007, 0.005), FLESH.leek, (0, 0, turn)) }}{% endfor %}
{% elif kind in ("milk", "tablets") %}{% set half, rgb = ((0.052, 0.045, 0.115), WHITE) if kind == "milk" else ((0.095, 0.04, 0.075), (0.1, 0.6, 0.55)) %}
  {{ f.block((0, 0, half[2]), half, rgb) }}{{ f.sign((0, -half[1], half[2]), half[0] - 0.004, 0.035, "MILK" if kind == "milk" else "DISH\nTABLETS", (0.15, 0.35, 0.8) if kind == "milk" else WHITE, WHITE if kind == "milk" else DARK) }}
{% elif kind == "cheese" %}{{ f.block((0, 0, 0.042), (0.085, 0.052, 0.042), (0.98, 0.8, 0.22)) }}{% for x, z in ((-0.05, 0.05), (0.0, 0.025), (0.052, 0.055)) %}{{ plain("ellipsoid", (x, -0.052, z), (0.014, 0.002, 0.014), (0.8, 0.58, 0.1)) }}{% endfor %}
{% elif kind == "bread" %}{{ f.block((0, 0, 0.052), (0.105, 0.056, 0.052), (0.8, 0.56, 0.27), 0.04) }}{% for x in (-0.05, 0, 0.05) %}{{ plain("ellipsoid", (x, -0.012, 0.098), (0.009, 0.042, 0.009), (0.96, 0.87, 0.66), (0, 0, -25)) }}{% endfor %}
{% elif kind == "jam" %}{{ plain("cylinder", (0, 0, 0.055), (0.052, 0.055), (0.55, 0.06, 0.16)) }}{{ plain("cylinder", (0, 0, 0.12), (0.048, 0.012), (0.85, 0.7, 0.3)) }}{{ f.sign((0, -0.053, 0.055), 0.036, 0.022, "JAM") }}
{% elif kind == "towel" %}{{ painted("box", (0, 0, 0.115), (0.08, 0.006, 0.105)) }}{% for x in np.linspace(-0.07, 0.07, 7) %}{{ painted("box", (x, 0, 0.115), (0.004, 0.003, 0.122)) }}{% endfor %}{% for z in (0.035, 0.195) %}{{ f.block((0, -0.002, z), (0.08, 0.005, 0.004), (0.6, 0.6, 0.62)) }}{% endfor %}
{% elif kind in ("shirt", "jumper") %}
  {{ painted("box", (0, 0, 0.105), (0.062, 0.006, 0.105)) }}{{ plain("cylinder", (0, -0.002, 0.208), (0.022, 0.006), (0.3, 0.3, 0.32), (90, 0, 0)) }}
  {% for side in (-1, 1) %}{{ painted("box", (side * 0.076, 0, 0.178), (0.024, 0.006, 0.036), (0, -side * 52, 0)) if kind == "shirt" else painted("box", (side * 0.084, 0, 0.115), (0.016, 0.006, 0.095), (0, -side * 11, 0)) }}{% endfor %}
  {% if kind == "shirt" %}{% for z in (0.04, 0.08, 0.12, 0.16) %}{{ plain("sphere", (0, -0.005, z), (0.005,), DARK) }}{% endfor %}{% else %}{{ f.block((0, -0.002, 0.15), (0.062, 0.005, 0.014), (0.75, 0.75, 0.72)) }}{% endif %}
{% elif kind == "book" %}{% for y in (-0.02, 0.02) %}{{ painted("box", (0, y, 0.11), (0.078, 0.004, 0.11)) }}{% endfor %}{{ painted("box", (-0.076, 0, 0.11), (0.004, 0.022, 0.11)) }}{{ f.block((0, 0, 0.11), (0.073, 0.017, 0.105), WHITE) }}{{ f.sign((0, -0.024, 0.15), 0.055, 0.02, "STORIES") }}
{% elif kind == "ball" %}{{ painted("sphere", (0, 0, 0.08), (0.08,)) }}{{ plain("cylinder", (0, 0, 0.08), (0.0812, 0.014), WHITE, (20, 30, 0)) }}
{% elif kind == "toy car" %}{{ painted("box", (0, 0, 0.048), (0.1, 0.042, 0.024)) }}{{ painted("box", (-0.012, 0, 0.094), (0.052, 0.038, 0.024)) }}{{ f.block((-0.012, 0, 0.094), (0.042, 0.04, 0.015), (0.7, 0.85, 0.95)) }}{% for x in (-0.06, 0.06) %}{{ plain("cylinder", (x, 0, 0.026), (0.026, 0.048), DARK, (90, 0, 0)) }}{% endfor %}
{% elif kind == "boot" %}{{ painted("cylinder", (-0.05, 0, 0.12), (0.044, 0.1)) }}{{ painted("capsule", (0, 0, 0.045), (0.042, 0.055), (0, 90, 0)) }}{{ f.block((0, 0, 0.008), (0.1, 0.044, 0.008), DARK) }}{{ plain("cylinder", (-0.05, 0, 0.22), (0.037, 0.002), DARK) }}
{% elif kind == "can" %}<body pos="0 0 0.04" euler="0 90 20">{{ plain("cylinder", (0, 0, 0), (0.036, 0.075), STEEL) }}{{ plain("cylinder", (0, 0, 0), (0.039, 0.06), (0.8, 0.12, 0.12)) }}{{ plain("cylinder", (0, 0, 0), (0.04, 0.012), WHITE) }}</body>
{% elif kind == "paper" %}{% for fold in range(6) %}{{ plain("box", (0, 0, 0.055), (0.042, 0.036, 0.033), np.multiply(WHITE, 0.85 + 0.03 * fold), (fold * 47, fold * 73, fold * 31)) }}{% endfor %}
{% elif kind == "detergent" %}{{ f.block((0, 0, 0.1), (0.075, 0.04, 0.1), (0.95, 0.45, 0.7), 0.025) }}{{ plain("cylinder", (0.025, 0, 0.215), (0.026, 0.022), WHITE) }}{{ f.sign((0, -0.041, 0.1), 0.06, 0.035, "LAUNDRY\nLIQUID") }}
{% elif kind == "iron" %}<body pos="0.06 0 0.07" euler="0 0 -90"><geom type="mesh" mesh="{{ wedge(0.05, 0.17, 0.058) }}" rgba="0.25 0.45 0.75 1"/></body>{{ f.block((0.078, 0, 0.042), (0.02, 0.05, 0.03), (0.25, 0.45, 0.75)) }}{{ f.block((-0.006, 0, 0.006), (0.106, 0.052, 0.006), STEEL) }}<geom type="mesh" mesh="{{ hoop(0.05, 0.011) }}" pos="0.035 0 0.075" euler="90 0 0" rgba="{{ v(DARK, 1) }}"/>
{% elif kind == "vacuum" %}{{ f.block((0, -0.03, 0.016), (0.095, 0.035, 0.016), DARK, 0.012) }}{{ plain("capsule", (0, 0, 0.13), (0.045, 0.055), (0.55, 0.2, 0.7)) }}{{ plain("capsule", (0, 0.01, 0.25), (0.009, 0.05), STEEL) }}<geom type="mesh" mesh="{{ hoop(0.022, 0.007) }}" pos="0 0.01 0.305" euler="90 0 0" rgba="{{ v(DARK, 1) }}"/>{{ f.sign((0, -0.066, 0.017), 0.06, 0.013, "VACUUM", DARK, WHITE) }}
{% elif kind == "watering can" %}{{ turned(((0, 0), (0.058, 0), (0.058, 0.15), (0.052, 0.15), (0.052, 0.02), (0, 0.02)), (0.2, 0.55, 0.3)) }}<geom type="capsule" fromto="-0.05 0 0.04 -0.108 0 0.18" size="0.01" rgba="0.2 0.55 0.3 1"/><geom type="mesh" mesh="{{ hoop(0.045, 0.008) }}" pos="0.062 0 0.085" euler="90 0 0" rgba="0.2 0.55 0.3 1"/>
{% endif %}
{% endmacro %}

{% macro blotches(kind, rgb, radius) %}
{% set y, z = FRONTS.get(kind, (0.03, 0.12) if kind in FLESH else (0.008, 0.1)) %}
{% set reach = 0.4 if kind in ("carrot", "leek") else 0.7 if kind in FRONTS else 1 %}
{% for x, up, size in ((-0.026, 0.022, 1), (0.024, -0.006, 0.85), (-0.008, -0.036, 0.7)) %}
{{ plain("ellipsoid", (x * reach, -y - (up * 0.45 if kind == "bowl" else 0), z + up * (0.7 if kind in FRONTS else 1)), (radius * size, 0.008, radius * size * 0.85), rgb) }}
{% endfor %}
{% for x in (-0.03, 0.025) if kind == "bowl" %}{{ plain("ellipsoid", (x, 0.066, 0.062), (radius, 0.014, radius), rgb) }}{% endfor %}
{% endmacro %}

{% macro part(tag, look) %}<body name="{{ tag }} {{ look }}" mocap="true">{{ caller() }}</body>{% endmacro %}

{% macro bodies(tag, kind, family) %}
{% call part(tag, "whole") %}{% call stance(kind) %}{{ shape(kind) }}{% endcall %}{% endcall %}
{% call part(tag, "dirty") %}{% call stance(kind) %}{{ blotches(kind, (0.27, 0.15, 0.06), 0.022) }}{% endcall %}{% endcall %}
{% call part(tag, "mouldy") %}{% call stance(kind) %}{{ blotches(kind, (0.6, 0.74, 0.72), 0.022) }}{% endcall %}{% endcall %}
{% if family == "vegetable" %}{% call part(tag, "chopped") %}{% for piece in range(7) %}{{ plain("cylinder", (0.06 * np.cos(piece) * (piece > 0), 0.06 * np.sin(piece) * (piece > 0), 0.012), (0.025, 0.01), FLESH[kind]) }}{% endfor %}{% endcall %}{% endif %}
{% if family == "laundry" %}
{% call part(tag, "wet") %}{% for x, z in ((-0.05, 0.025), (0.0, 0.06), (0.05, 0.03), (-0.03, 0.12), (0.04, 0.11)) %}<geom type="mesh" mesh="{{ lathe(((0, 0), (0.011, 0.004), (0.013, 0.013), (0, 0.04)), 8) }}" pos="{{ v(x, -0.075 + z * 0.5, z - 0.02) }}" rgba="0.35 0.62 0.85 1" material="glossy"/>{% endfor %}{% endcall %}
{% call part(tag, "creased") %}{% call stance(kind) %}{% for line in range(5) %}{{ plain("box", (0, -0.007, 0.03 + 0.035 * line), (0.055, 0.001, 0.002), (0.15, 0.15, 0.17), (0, (-18, 18)[line % 2], 0)) }}{% endfor %}{% endcall %}{% endcall %}
{% endif %}
{% if kind in ("pot", "bowl") %}{% set radius, z = (0.085, 0.115) if kind == "pot" else (0.09, 0.08) %}
{% call part(tag, "soup") %}{{ painted("cylinder", (0, 0, z), (radius, 0.002)) }}{% for x in (-0.03, 0, 0.03) %}{{ plain("capsule", (x, 0, z + 0.07 + (x | abs)), (0.005, 0.025), WHITE) }}{% endfor %}{% endcall %}
{% endif %}
{% if kind == "pot" %}{% call part(tag, "loaded") %}{% for piece in range(6) %}{{ plain("sphere", (0.048 * np.cos(piece), 0.048 * np.sin(piece), 0.12), (0.02,), FLESH[("carrot", "leek")[piece % 2]]) }}{% endfor %}{% endcall %}{% endif %}
{% if kind in ("pot", "watering can", "vacuum") %}{% call part(tag, "full") %}
{% if kind == "vacuum" %}<geom type="sphere" pos="0 -0.04 0.14" size="0.024" rgba="1 0.08 0.05 1" material="glowing"/>
{% else %}{{ plain("cylinder", (0, 0, 0.115 if kind == "pot" else 0.148), (0.085 if kind == "pot" else 0.053, 0.004), WATER) }}{% endif %}
{% endcall %}{% endif %}
{% endmacro %}
