# A blast that throws up earth, and debris that trails flame and smoke
duration: 2.5
fire:
  voxel_size: 0.05
  velocity_voxel_scale: 4
  bounds: {min: [-8, -6, 0], max: [8, 6, 13]}
  sources:
    charge: {shape: {type: sphere, radius: 0.3}, position: [0, 0, 0.3], fuel: diesel, mass: 0.8, start: 0, stop: 0}
  look: {smoke_color: [0.2, 0.17, 0.14]}
particles:
  flash:
    position: [0, 0, 0.6]
    count: 1
    life: 0.13
    size: 5
    color: {over_life: {0: "#ffe0b0", 1: "#ff802000"}}
    brightness: {over_life: {0: 8, 0.5: 1.5, 1: 0}}
    draw: {blend: add}
  # Short-lived gobs of fuel give the fireball its spikes.
  gobs:
    position: [0, 0, 0.3]
    count: 16
    life: {mean: 0.25, vary: 0.1}
    speed: {mean: 26, vary: 10}
    spread: 55
    drag: 5
    size: 0
    feeds_fire: {fuel: diesel, mass: 0.035, size: 0.4}
  debris:
    position: [0, 0, 0.3]
    count: 10
    life: {mean: 2.4, vary: 0.5}
    speed: {mean: 19, vary: 4}
    spread: 60
    gravity: [0, 0, -9.81]
    drag: 1.15
    bounce: {restitution: 0.3, friction: 0.5}
    feeds_fire: {fuel: diesel, power: 150, size: 0.2}
    size: 0.16
    spin: {mean: 0, vary: 700}
    color: 0.02
    draw: {style: polygon, sides: 5, aspect: 0.7, lit: true}
  clods:
    shape: {type: disc, radius: 0.7}
    position: [0, 0, 0.05]
    count: 8000
    life: 3
    speed: {mean: 13, vary: 10}
    spread: 48
    gravity: [0, 0, -9.81]
    drag: {mean: 0.8, vary: 0.6}
    bounce: {restitution: 0.25, friction: 0.6}
    size: {mean: 0.035, vary: 0.03, vary_ratio: 0.9}
    angle: {mean: 0, vary: 180}
    color: {mean: [0.07, 0.052, 0.036], vary_ratio: 0.6}
    draw: {style: polygon, sides: 5, aspect: 0.7, lit: true}
  dust:
    shape: {type: ring, radius: 0.8, thickness: 0.3}
    position: [0, 0, 0.25]
    count: 260
    life: {mean: 3, vary: 0.8}
    spherical_velocity: {over_life: {0: 14, 0.05: 5, 0.2: 1.4, 1: 0.3}, vary_ratio: 0.6}
    velocity: {mean: [0, 0, 0.2], vary: [0, 0, 0.2]}
    size: {over_life: {0: 0.4, 0.1: 1.1, 1: 2.4}, vary_ratio: 0.7}
    angle: {mean: 0, vary: 180}
    spin: {mean: 0, vary: 30}
    color: {over_life: {0: [0.3, 0.24, 0.17, 0.4], 0.2: [0.26, 0.21, 0.15, 0.14], 1: [0.3, 0.25, 0.2, 0]}}
    draw: {sprite: puff, lit: true, shadows: true}
  sparks:
    position: [0, 0, 0.3]
    count: 250
    life: {mean: 0.8, vary: 0.7}
    speed: {mean: 32, vary: 28}
    spread: 70
    gravity: [0, 0, -9.81]
    drag: 2.2
    size: {mean: 0.025, vary: 0.02}
    color: {over_life: {0: "#ffd090", 0.4: "#ff8020", 1: "#ff200000"}}
    brightness: {mean: 1, vary: 0.9}
    draw: {style: streak, taper: 1}
solids:
  ground: {shape: {type: plane}, color: [0.11, 0.09, 0.065], mottle: 0.55, mottle_size: 0.3}
lights:
  sun: {type: sun, direction: [0.8, 0.25, -0.5], color: [1, 0.9, 0.8], intensity: 2.5}
camera: {position: [5, -22.5, 2], look_at: [0, 0, 5.4], fov: 34}
render: {fog: 0.005, background: "#34486a", horizon: "#85868a", ambient: [0.1, 0.125, 0.17], bloom: 0.04, photons: {strength: 10, count: 2000000}}
