# A pool of diesel 20 m across, whose flame shows through its own smoke
duration: 4
warm_up: 9
fire:
  voxel_size: 0.25
  velocity_voxel_scale: 4
  bounds: {min: [-18, -18, 0], max: [28, 18, 48]}
  wind: [1.5, 0, 0]
  sources:
    pool: {shape: {type: disc, radius: 10}, fuel: diesel}
  look: {smoke_color: 0.12}
solids:
  ground: {shape: {type: plane}, color: [0.2, 0.17, 0.12], mottle: 0.5, mottle_size: 3}
  tank1: &tank {shape: {type: cylinder, radius: 7, height: 9}, position: [-29, 30, 4.5], color: 0.55, mottle: 0.08, mottle_size: 2}
  tank2: {<<: *tank, position: [-49, 42, 4.5]}
  tank3: {<<: *tank, position: [34, 60, 4.5]}
  bund: {shape: {type: torus, radius: 10.8, thickness: 1.2}, color: [0.05, 0.045, 0.04], mottle: 0.8, mottle_size: 0.6}
lights:
  sun: {type: sun, direction: [0.7, 0.45, -0.5], color: [1, 0.94, 0.85], intensity: 3}
camera: {position: [10, -95, 2], look_at: [3, 0, 19.5], fov: 27}
render: {fog: 0.0015, background: "#5f8ac0", horizon: "#c3cdd6", ambient: [0.2, 0.25, 0.33], bloom: 0.03, photons: {strength: 4, count: 2000000}}
