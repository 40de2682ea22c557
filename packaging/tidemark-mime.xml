<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tidemark-scenario+json">
    <comment>Tidemark scenario</comment>
    <sub-class-of type="application/json"/>
    <icon name="tidemark"/>
    <glob pattern="*.tidemark.json"/>
  </mime-type>
</mime-info>
