{# Everything that can touch: the table's top, the arms and the things. Both models include it. #}
{% from "solids.xml" import box, cm, rod, solid_of, tint %}
{% import "things.xml" as shapes %}
{% set SHELL, JOINT, STEEL = (0.93, 0.93, 0.94), (0.17, 0.18, 0.2), (0.62, 0.64, 0.67) %}
{% set arm = data.arm %}

{{ box((0, 27, -2), (140, 66, 4), 'material="' ~ surface("wood", (0.72, 0.6, 0.46), solid=true) ~ '"' if data.drawn else "") }}

{% macro axle(across, length) %}{% if data.drawn %}
{{ rod("cylinder", (0, -length / 2, 0), (0, length / 2, 0), across, tint(JOINT)) }}
{{ rod("cylinder", (0, -length / 2 - 0.2, 0), (0, length / 2 + 0.2, 0), across * 0.6, tint(STEEL)) }}
{% endif %}{% endmacro %}

{% for side, (x, y, facing) in data.bases.items() %}
{# An arm meets the other arm and all else, but not itself. #}
{% set solid = ' contype="2" conaffinity="5"' if side == "left" else ' contype="4" conaffinity="3"' %}
{% set solid = "" if data.drawn else solid %}
{% set shell, dark, steel = tint(SHELL) ~ solid, tint(JOINT) ~ solid, tint(STEEL) ~ solid %}
<body name="{{ side }}" pos="{{ cm((x, y, 0)) }}" euler="0 0 {{ facing }}">
  {{ rod("cylinder", (0, 0, 0), (0, 0, 4), 12, dark) }}
  <body pos="{{ cm((0, 0, arm.shoulder)) }}" gravcomp="1">
    <joint name="{{ side }} waist" axis="0 0 1" armature="0.3"/>
    {{ rod("capsule", (0, 0, 6 - arm.shoulder), (0, 0, -2), 9, shell) }}
    <body gravcomp="1">
      <joint name="{{ side }} shoulder" axis="0 -1 0" armature="0.3"/>
      {{ axle(9, 10) }}{{ rod("capsule", (2, 0, 0), (arm.upper - 1, 0, 0), 6.4, shell) }}
      <body pos="{{ cm((arm.upper, 0, 0)) }}" gravcomp="1">
        <joint name="{{ side }} elbow" axis="0 -1 0" armature="0.3"/>
        {{ axle(7.4, 8) }}{{ rod("capsule", (2, 0, 0), (arm.fore, 0, 0), 5, shell) }}
        <body pos="{{ cm((arm.fore, 0, 0)) }}" gravcomp="1">
          <joint name="{{ side }} pitch" axis="0 -1 0" armature="0.1"/>
          {{ axle(5.4, 5.6) }}{{ rod("capsule", (0, 0, 0), (0, 0, -arm.drop), 4, steel) }}
          <body name="{{ side }} hand" pos="{{ cm((0, 0, -arm.drop)) }}" gravcomp="1">
            <joint name="{{ side }} yaw" axis="0 0 1" armature="0.1"/>
            <joint name="{{ side }} tilt" axis="1 0 0" armature="0.1"/>
            <frame euler="0 0 90">{{ axle(4.6, 5) }}</frame>
            {{ rod("capsule", (0, 0, 0), (0, 0, 10 - arm.hand), 3, steel) }}
            {{ box((0, 0, 8.5 - arm.hand), (11, 2.6, 3), shell) }}
            {% if data.drawn %}
            {{ box((0, arm.lens[1] / 2, arm.lens[2] - arm.hand + 0.9), (1.6, -arm.lens[1], 0.5), dark) }}
            {{ box((0, arm.lens[1], arm.lens[2] - arm.hand + 0.9), (2.6, 1.8, 1.6), dark) }}
            {% else %}<site name="{{ side }}" pos="{{ cm((0, 0, -arm.hand)) }}"/>{% endif %}
            {% for finger in (-1, 1) %}
            <body name="{{ side }} finger {{ finger }}" pos="{{ cm((finger * 0.4, 0, 3.5 - arm.hand)) }}" gravcomp="1">
              <joint name="{{ side }} finger {{ finger }}" type="slide" axis="{{ finger }} 0 0" range="-0.001 0.046" armature="0.5" damping="50"/>
              {{ box((0, 0, 0), (0.8, 2, 7), dark ~ ' priority="2" condim="4" friction="1.2 0.008"') }}
            </body>
            {% endfor %}
          </body>
        </body>
      </body>
    </body>
  </body>
</body>
{% endfor %}

{% for thing in data.things %}
{% set is_free = thing.grams and not data.drawn %}
<body name="{{ thing.name }}" {% if not is_free %}mocap="true"{% endif %}>
  {% if is_free %}<freejoint/>{% endif %}
  {% for part in thing.solids %}{{ solid_of(part) }}
  {% else %}{{ shapes[thing.shape](*thing.size, name=thing.name) }}{% endfor %}
</body>
{% endfor %}
