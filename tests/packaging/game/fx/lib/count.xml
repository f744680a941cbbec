<Library>
  <Let name="stars" value="7"/>
</Library>
