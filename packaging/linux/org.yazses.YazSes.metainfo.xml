<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.yazses.YazSes</id>
  <name>YazSes</name>
  <summary>Dictate into any app, offline</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>Apache-2.0</project_license>
  <description>
    <p>
      Hold a key, speak, release, and the words appear in the app that has the focus.
      Speech is recognised on this computer. The network is used only to download a model.
    </p>
    <ul>
      <li>Removes fillers and false starts without changing what you meant</li>
      <li>Takes spoken punctuation, editing commands and your own vocabulary</li>
      <li>Turns recordings into text and subtitles</li>
    </ul>
  </description>
  <launchable type="desktop-id">org.yazses.YazSes.desktop</launchable>
  <provides>
    <binary>yazses</binary>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
