# Turns rods into an OBJ file, for the props that the gallery's effects stand on. Each line is one:
#   x y z of one end, x y z of the other, the radius at each, and the number of sides.
function corner(x, y, z, radius, angle,  c, s) {
  c = radius * cos(angle); s = radius * sin(angle)
  print "v", x + c * ux + s * vx, y + c * uy + s * vy, z + c * uz + s * vz
}

NF == 9 {
  dx = $4 - $1; dy = $5 - $2; dz = $6 - $3
  span = sqrt(dx * dx + dy * dy + dz * dz); level = sqrt(dx * dx + dz * dz)
  # u is level, and v is at right angles to both u and the rod.
  ux = level ? dz / level : 1; uy = 0; uz = level ? -dx / level : 0
  vx = dy * uz / span; vy = (dz * ux - dx * uz) / span; vz = -dy * ux / span
  first = last = "f"
  for (side = 0; side < $9; side++) {
    angle = 6.2831853 * ((side + 0.5) / $9 - 0.25)
    corner($1, $2, $3, $7, angle); corner($4, $5, $6, $8, angle)
  }
  for (side = 0; side < $9; side++) {
    this = count + 2 * side + 1; following = count + 2 * ((side + 1) % $9) + 1
    print "f", this, following, following + 1, this + 1
    first = first " " this; last = last " " this + 1
  }
  print first; print last
  count += 2 * $9
}
