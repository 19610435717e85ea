# A fire under pale smoke, beside a wall and a post. The benchmark renders the same volume with Cycles.
duration: 2
fire:
  voxel_size: 0.02
  bounds: {min: [-1, -1, 0], max: [1, 1, 2]}
  substeps: 2
  cooling: 25000
  dissipation: 1
  lightness: 1
  vorticity: 4
  turbulence: 8
  turbulence_size: 0.1
  expansion: 0.4
  soot_decay: 0.7
  fuels:
    wood: {heat: 3500, burn_rate: 20, oxygen: 0.25, ignition: 543, soot: 1}
  sources:
    logs: {shape: {type: sphere, radius: 0.2}, position: [0, 0, 0.3], fuel: 0.5, noise: 0.9, noise_size: 0.1}
  look:
    colors: {red: [800, 900, 1100, 1], green: [900, 1500, 2600, 1], blue: [1100, 2200, 4000, 1]}
    brightness: 20
    contrast: 4
    gas_glow: 1
    smoke_density: 15
    smoke_color: [0.7, 0.7, 0.7]
solids:
  ground: {shape: {type: plane}, color: [0.5, 0.5, 0.5]}
  wall: {shape: {type: box, size: [6, 0.1, 3.2]}, position: [0, 1.2, 1.6], color: [0.6, 0.6, 0.6]}
  post: {shape: {type: box, size: [0.2, 0.2, 1]}, position: [0.9, 0.5, 0.5], color: [0.4, 0.4, 0.4]}
camera: {position: [0, -4.5, 1.1], look_at: [0, 0, 0.9], fov: 40}
lights: {}
render: {size: [512, 512], ambient: 0}
export: {half: false}
