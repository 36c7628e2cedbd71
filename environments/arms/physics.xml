<mujoco>
  <compiler angle="degree"/>
  <size memory="8M"/>
  <option timestep="0.005" integrator="implicitfast" cone="elliptic" impratio="10" iterations="30" tolerance="1e-6">
    <flag autoreset="disable"/>
  </option>
  <default><geom friction="0.5" solref="0.01 1" solimp="0.98 0.995 0.001" density="600"/></default>
  <worldbody>{% include "bench.xml" %}</worldbody>
  <contact>
    {% for thing in data.things if thing.joint %}<exclude body1="{{ thing.name }}" body2="{{ thing.name }} part"/>{% endfor %}
  </contact>
  <equality>
    {# The gearing that keeps a gripper's two fingers equally far from its middle. #}
    {% for side in data.bases %}<joint joint1="{{ side }} finger -1" joint2="{{ side }} finger 1" solref="0.01 1"/>{% endfor %}
  </equality>
  <actuator>
    {% for side in data.bases %}
    {% for joint in ("waist", "shoulder", "elbow") %}<position joint="{{ side }} {{ joint }}" kp="1200" kv="48" forcerange="-25 25"/>{% endfor %}
    {% for joint in ("pitch", "yaw", "tilt") %}<position joint="{{ side }} {{ joint }}" kp="300" kv="12" forcerange="-8 8"/>{% endfor %}
    {% for finger in (-1, 1) %}<position joint="{{ side }} finger {{ finger }}" kp="5000" forcerange="-12 12"/>{% endfor %}
    {% endfor %}
  </actuator>
</mujoco>
