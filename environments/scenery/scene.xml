{# A place's ground, walls or sky, and a body for each thing. The light is fixed, and shadows are painted on. #}
{% import "furniture.xml" as f %}
{% import "things.xml" as things %}
{% set left, right, far = data.reach %}
{% set ground = dict(data.ground) %}
{% set floor = surface(ground.pop("kind"), ground.pop("tone"), gloss=0, seed=data.look, **ground) %}
<light type="directional" dir="{{ 0.6 if data.look % 2 else -0.6 }} 0.55 -0.75" diffuse="0.5 0.48 0.44" ambient="{{ v([0.04 if data.kind == 'indoor' else 0.16] * 3) }}"/>

{% if data.kind == "indoor" %}
{% set wall = surface(("mottled", "bricks", "planks")[data.look % 3], data.tint, metres=(5, 2.4, 4)[data.look % 3], gloss=0) %}
{{ f.room((-left, -2), (right, far), floor, wall, 3.5) }}
{% for x in np.arange(1.5 - left, right, 2.5) %}{{ f.block((x, far / 2 - 1, 3.42), (0.09, far / 2 + 1, 0.08), f.WOOD) }}{% endfor %}
{% for x in (-2.2, 2, 7) %}
<geom pos="{{ x }} {{ 5.5 - loop.index % 2 * 2 }} 0.002" size="1.5 1.05 0.002" material="{{ surface('rug', data.accents[data.look % 6], gloss=0) }}"/>
{% endfor %}
{% else %}
<geom type="plane" size="90 90 180" material="{{ floor }}"/>
{% for turn in (0, 40, -40, 80, -80) %}{% call f.place((0, 0, 0), turn) %}
<geom type="plane" pos="0 90 29" euler="90 0 0" size="32.8 30 200" material="{{ surface('sky', data.tint, glow=1, gloss=0, seed=data.look) }}"/>
{% endcall %}{% endfor %}
{% for hill in range(9) if data.kind == "natural" %}{% set angle, luck = np.radians(24 * hill - 96), chance("hill", data.look, hill) %}
{{ things.turned((70 * np.sin(angle), 70 * np.cos(angle), 0), ((22, 0), (12, 5 + 4 * luck), (5, 8 + 11 * luck), (0, 9 + 14 * luck)), (np.multiply(data.ground.tone, 1.3) + data.tint) * (0.27 + 0.1 * luck), 7) }}
{% endfor %}
{% endif %}

{% for kind, look, shadow in data.things %}
<body name="thing {{ loop.index0 }}" mocap="true">
  {{ things[kind](look) }}
  {% if shadow %}<geom type="mesh" mesh="{{ rounded((shadow[0] + 0.08, shadow[1] + 0.08, 0.2), 0.19) }}" pos="0 0 -0.188" rgba="0 0 0 0.22"/>{% endif %}
</body>
{% endfor %}
{% for flier in range(data.fliers) %}<body name="flier {{ flier }}" mocap="true">{{ things[data.flier]() }}</body>{% endfor %}
