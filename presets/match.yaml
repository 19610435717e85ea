# A waxed match that burns at its head
duration: 3
warm_up: 0.5
fire:
  voxel_size: 0.0008
  bounds: {min: [-0.016, -0.012, -0.012], max: [0.022, 0.012, 0.05]}
  floor: false
  wind: {over_time: {0: [0, 0, 0], 0.7: [0.04, 0, 0], 1.2: [-0.03, 0.01, 0], 2: [0, 0, 0]}, loop: true, smooth: true}
  sources:
    head: {attach_to: stick, shape: {type: cylinder, radius: 0.002, height: 0.011}, position: [0, 0, 0.0205], fuel: {wax: 0.3, wood: 0.7}, power: 0.055, noise: 0}
solids:
  stick:
    {shape: {type: box, size: [0.0023, 0.0023, 0.05]}, position: [0.02, 0, -0.008], rotation: [0, -68, 8],
     color: [0.6, 0.42, 0.22], mottle: 0.25, mottle_size: 0.001, embers: 0.01}
  head:
    {attach_to: stick, shape: {type: sphere, radius: 0.0019}, scale: [1, 1, 1.5], position: [0, 0, 0.0245],
     color: 0.03, mottle: 0.8, mottle_size: 0.0006, embers: 0.004}
lights: {}
camera: {position: [0, -0.16, 0.025], look_at: [0.004, 0, 0.012], fov: 19}
render: {exposure: 4.4, ambient: 0.0005, bloom: 0.08, photons: {strength: 3}}
