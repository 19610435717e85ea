# A pool of diesel 20 m across, whose flame shows through its own smoke
duration: 4
warm_up: 12
fire:
  voxel_size: 0.36
  bounds: {min: [-24, -22, 0], max: [40, 22, 64]}
  wind: [1.5, 0, 0]
  sources:
    pool: {shape: {type: disc, radius: 10}, fuel: diesel}
solids:
  ground: {shape: {type: plane}, color: [0.2, 0.17, 0.12], mottle: 0.5, mottle_size: 3}
  oil: {shape: {type: cylinder, radius: 10.3, height: 0.1}, position: [0, 0, -0.03], color: 0.01}
lights:
  sun: {type: sun, direction: [0.7, 0.45, -0.5], color: [1, 0.94, 0.85], intensity: 3}
camera: {position: [12, -125, 2], look_at: [5, 0, 27], fov: 27}
render: {background: "#8aa6c6", ambient: [0.2, 0.25, 0.33], bloom: 0.03}
