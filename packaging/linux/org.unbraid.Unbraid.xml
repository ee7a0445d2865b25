<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-unbraid-project">
    <comment>Unbraid project</comment>
    <sub-class-of type="application/json"/>
    <icon name="org.unbraid.Unbraid"/>
    <glob pattern="*.unbraid"/>
  </mime-type>
</mime-info>
