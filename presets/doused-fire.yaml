# A hose puts out a wood fire, in a cloud of steam
duration: 4
warm_up: 1
fire:
  voxel_size: 0.01
  bounds: {min: [-0.9, -0.7, 0], max: [0.9, 0.7, 1.7]}
  soot_decay: 1.2
  steam: 30
  sources:
    bed: {shape: {type: disc, radius: 0.2}, position: [0, 0, 0.03], fuel: wood, power: 30, dousing: 0.5}
    bark1: &bark
      {attach_to: log1, shape: {type: cylinder, radius: 0.065, height: 0.22}, position: [0, 0, 0.12], fuel: wood, power: 6, dousing: 0.06}
    bark2: {<<: *bark, attach_to: log2}
    bark3: {<<: *bark, attach_to: log3}
    bark4: {<<: *bark, attach_to: log4}
    # The wet coals go on steaming.
    coals:
      shape: {type: sphere, radius: 0.13}
      position: [0, 0, 0.1]
      start: 0.9
      fuel: {}
      temperature: 400
      soot: {over_time: {0.9: 0, 1.3: 3.5, 4: 1}}
      noise: 1
      smoke_color: 0.95
particles:
  water:
    position: [-1.7, 0.2, 0.95]
    direction: [1, -0.12, 0.05]
    start: 0.6
    stop: 2.2
    rate: 20000
    life: 0.7
    speed: {mean: 3.8, vary: 0.35}
    spread: 4
    gravity: [0, 0, -9.81]
    mass: 0.00005
    follow_fire: 0.4
    bounce: {restitution: {mean: 0.2, vary: 0.15}, friction: 0.6}
    feeds_fire: {water: 0.00005, momentum: 1}
    size: {mean: 0.0012, vary: 0.001}
    color: {mean: [0.8, 0.88, 1, 0.22], vary: [0, 0, 0, 0.2]}
    draw: {style: streak, length: 0.004, blend: alpha, lit: true}
solids:
  ground: {shape: {type: plane}, color: [0.085, 0.08, 0.07], mottle: 0.8, mottle_size: 0.035}
  log1: &log
    {position: [-0.17, -0.09, 0.1], rotation: [0, 72, 25], scale: [1, 1, 3],
     shape: {type: cylinder, radius: 0.05, height: 0.18}, color: [0.05, 0.035, 0.025], mottle: 1, mottle_size: 0.012}
  log2: {<<: *log, position: [0.16, -0.11, 0.13], rotation: [0, 64, 140]}
  log3: {<<: *log, position: [0.17, 0.12, 0.11], rotation: [0, 70, 215]}
  log4: {<<: *log, position: [-0.17, 0.14, 0.13], rotation: [0, 64, 335]}
lights:
  dusk: {type: sun, direction: [0.7, 0.1, -0.45], color: [0.8, 0.88, 1], intensity: 0.45}
camera: {position: [0.25, -2.1, 0.7], look_at: [-0.05, 0, 0.42], fov: 28}
render: {fog: 0.1, background: "#101620", horizon: "#20262e", ambient: [0.012, 0.016, 0.024], bloom: 0.05, photons: {strength: 18}}
