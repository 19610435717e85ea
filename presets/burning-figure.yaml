# A figure that walks on, alight from head to hips
duration: 2.4
warm_up: 0.8
fire:
  voxel_size: 0.013
  velocity_voxel_scale: 2
  bounds: {min: [-3.4, -0.9, 0], max: [2, 0.9, 3.2]}
  sources:
    body: {attach_to: walker, shape: {type: figure, paint: {material: body}, shell: 0.09}, fuel: petrol, power: 350}
    arms: {attach_to: walker, shape: {type: figure, paint: {material: arms}, shell: 0.09}, fuel: petrol, power: 200}
    head: {attach_to: walker, shape: {type: figure, paint: {material: head}, shell: 0.09}, fuel: petrol, power: 70}
    legs: {attach_to: walker, shape: {type: figure, paint: {material: legs}, shell: 0.09}, fuel: petrol, power: 250, noise: 1}
particles:
  embers:
    parent: {fire: flame}
    rate: 300
    life: {mean: 0.8, vary: 0.6}
    inherit: 0.5
    follow_fire: 4
    forces: [{type: random, strength: 9, size: 0.2}]
    size: {mean: 0.003, vary: 0.002}
    color: {over_life: {0: "#ff9030", 1: "#ff300000"}}
    draw: {style: streak, length: 0.01}
solids:
  walker:
    shape: {type: figure}
    position: {over_time: {-1: [-2.6, 0, 0], 3: [2.2, 0, 0]}}
    color: 0.02
    mottle: 0.5
    mottle_size: 0.03
  ground: {shape: {type: plane}, color: [0.08, 0.08, 0.085], mottle: 0.5, mottle_size: 0.06}
lights:
  moon: {type: sun, direction: [0.3, -0.6, -0.6], color: [0.55, 0.7, 1], intensity: 0.15}
camera: {position: [3.2, -5.2, 1.1], look_at: [-0.1, 0, 1.35], fov: 28}
render: {exposure: 1.7, fog: 0.06, background: "#101826", horizon: "#222836", ambient: [0.003, 0.004, 0.007], bloom: 0.05, photons: {strength: 22}}
