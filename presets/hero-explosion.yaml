# A blast in slow motion, with tumbling debris and a rolling ring of dust
duration: 3.2
time_scale: {over_time: {0: 0.5, 0.3: 0.15, 1.5: 0.15, 2.4: 1}}
fire:
  voxel_size: 0.055
  velocity_voxel_scale: 2
  bounds: {min: [-8, -8, 0], max: [8, 8, 12]}
  sources:
    charge: {shape: {type: sphere, radius: 0.3}, position: [0, 0, 0.4], fuel: {petrol: 0.4, heptane: 0.6}, mass: 1.2, start: 0, stop: 0}
    dust:
      shape: {type: torus, radius: {over_time: {0: 1.2, 0.15: 3.6, 0.5: 5.4}}, thickness: 0.45}
      position: [0, 0, 0.1]
      inherit: 0.6
      stop: 0.5
      fuel: {}
      temperature: 0
      soot: 1.2
      noise: 1
      noise_size: 0.7
      smoke_color: [0.62, 0.48, 0.32]
  forces:
    - {type: disturbance, strength: 25, size: 0.3, mask: {speed: [0.5, 5]}}
  look: {smoke_color: 0.14}
particles:
  debris:
    position: [0, 0, 0.4]
    count: 14
    life: 9
    speed: {mean: 17, vary: 5}
    spread: 62
    gravity: [0, 0, -9.81]
    drag: 0.8
    bounce: {restitution: 0.3, friction: 0.6}
    size: {mean: 0.3, vary: 0.14}
    spin: {mean: 700, vary: 400}
    color: [0.07, 0.06, 0.05]
    feeds_fire: {soot: {over_time: {0: 1.5, 1.2: 0}}, size: 0.2, smoke_color: 0.35}
    draw: {style: mesh}
  stones:
    shape: {type: disc, radius: 0.7}
    position: [0, 0, 0.05]
    count: 500
    life: 9
    speed: {mean: 14, vary: 10}
    spread: 65
    gravity: [0, 0, -9.81]
    drag: {mean: 0.7, vary: 0.5}
    bounce: {restitution: 0.25, friction: 0.6}
    size: {mean: 0.07, vary: 0.05}
    spin: 900
    color: {mean: [0.1, 0.075, 0.05], vary_ratio: 0.6}
    draw: {style: mesh}
  flash: {position: [0, 0, 0.8], count: 1, life: 0.11, size: 5, color: {over_life: {0: [8, 6, 4, 1], 1: [1, 0.3, 0, 0]}}, draw: {blend: add}}
  crater: {count: 1, life: 9, size: 5, color: {over_life: {0: [0, 0, 0, 0], 0.02: [0, 0, 0, 0.8]}}, draw: {style: scorch}}
solids:
  ground: {shape: {type: plane}, color: [0.17, 0.13, 0.09], mottle: 0.55, mottle_size: 0.3}
lights: {sun: {type: sun, direction: [0.8, 0.25, -0.5], color: [1, 0.9, 0.8], intensity: 1.8}}
camera: {position: [3, -17, 2.2], look_at: [0, 0, 3.6], fov: 34}
render: {fog: 0.005, background: "#24344e", horizon: "#70686a", ambient: [0.05, 0.065, 0.09], bloom: 0.04, photons: {strength: 8}}
