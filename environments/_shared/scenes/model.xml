<mujoco>
  <compiler angle="degree" boundmass="0.001" boundinertia="0.000001"/>
  <statistic extent="1"/>
  <visual>
    <global offwidth="{{ size[0] }}" offheight="{{ size[1] }}"/>
    <quality shadowsize="2048" offsamples="0" numslices="16" numstacks="6" numquads="1"/>
    <headlight ambient="0.47 0.47 0.47" diffuse="0.2 0.2 0.2" specular="0 0 0"/>
    <map shadowscale="0.75" znear="0.1" zfar="400"/>
  </visual>
  <default>
    <geom type="box" contype="0" conaffinity="0" material="matte"/>
    <light castshadow="false" specular="0 0 0" bulbradius="0"/>
  </default>
  <asset>
    <material name="matte" specular="0.05"/>
    <material name="glossy" specular="0.55" shininess="0.6"/>
    <material name="glowing" emission="0.75" specular="0"/>
    {% for element in assets %}{{ element }}
    {% endfor %}
  </asset>
  <worldbody>
    <camera name="eye"/>
    {{ world }}
  </worldbody>
</mujoco>
