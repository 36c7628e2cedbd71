{# A generated home. Each room and each passage is a body of its own, so that a frame can leave out the rest. #}
{% import "furniture.xml" as f %}
{% import "rooms.xml" as rooms with context %}
{% import "passages.xml" as passages with context %}

<body name="lamp" mocap="true">
  <light pos="0.3 -0.2 2.55" dir="0 0 -1" castshadow="true" cutoff="78" exponent="0.4" diffuse="0.3 0.29 0.26"/>
</body>
<light type="directional" dir="-0.7 0.35 -0.5" diffuse="0.17 0.17 0.18"/>
<light type="directional" dir="0.45 -0.6 -0.25" diffuse="0.15 0.14 0.13"/>

{% for room in data.rooms %}<body name="room {{ loop.index0 }}" mocap="true">{{ rooms.room(room) }}</body>{% endfor %}
{% for passage in data.passages %}<body name="passage {{ loop.index0 }}" mocap="true">{{ passages.passage(passage, loop.index0) }}</body>{% endfor %}
