<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.tidemark.Tidemark</id>
  <name>Tidemark</name>
  <summary>Simulator and time-travel debugger for event-time streaming</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Tidemark replays taxi trips, traffic-camera passages or your own events through sharded sources, watermarks and
      windows that behave as those of Apache Flink do. It shows why a window has not fired, why a record was dropped,
      and which settings would have been right.
    </p>
  </description>
  <launchable type="desktop-id">tidemark.desktop</launchable>
  <provides>
    <binary>tidemark</binary>
    <mediatype>application/x-tidemark-scenario+json</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
