# A small flame whose smoke is thin, in a film, among solids that it chars.
duration: 0.25
fire:
  voxel_size: 0.01
  velocity_voxel_scale: 2
  bounds: {min: [-0.12, -0.12, 0], max: [0.12, 0.12, 0.3]}
  sources:
    bed: {shape: {type: disc, radius: 0.05}, fuel: wood, power: 4}
    bark: {shape: &log {type: cylinder, radius: 0.02, height: 0.1}, attach_to: log, solid_fuel: 0.0001}
  look: {smoke_density: 6}
solids:
  ground: {shape: {type: plane}, mottle: 0.5}
  log: {shape: *log, position: [0.04, 0, 0.06], rotation: [0, 80, 10]}
camera: {position: [0, -0.4, 0.15], look_at: [0, 0, 0.08], fov: 14}
render: {size: [50, 42], film: true, shimmer: 5, photons: {count: 2000}}
