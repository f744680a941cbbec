$Speed = 2 * 1.5;
function helper(%a) { if (%a > 1) { return "}"; } }

datablock ParticleData(Puff : DefaultParticle) {
  textureName = "./puff"; lifetimeMS = 900; lifetimeVarianceMS = 200;
  dragCoefficient = 0.5; gravityCoefficient = -0.2; windCoefficient = 0.3; inheritedVelFactor = 0.4;
  constantAcceleration = 0.1; spinSpeed = 1; spinRandomMin = -90; spinRandomMax = 90; useInvAlpha = true;
  colors[0] = "1 0.5 0 1"; colors[1] = "0.2 0.2 0.2" SPC 0; sizes[0] = 0.5; sizes[1] = 2; times[0] = 0; times[1] = 1;
  animateTexture = true; animTexTiling = "2 2"; animTexFrames = "0-3 2"; framesPerSec = 8;
  textureCoords[0] = "0 0"; textureCoords[1] = "0 0.5"; textureCoords[2] = "0.5 0.5"; textureCoords[3] = "0.5 0";
};
datablock ParticleData(Chip : Puff) { lifetimeMS = 300; animateTexture = false; };

datablock ParticleEmitterData(Puffs) {
  particles = "Puff" TAB "Chip"; ejectionPeriodMS = 20; periodVarianceMS = 5; lifetimeMS = 2000;
  ejectionVelocity = $Speed; velocityVariance = 1; ejectionOffset = 0.2; thetaMin = 0; thetaMax = 40;
  phiReferenceVel = 30; phiVariance = 180; orientParticles = true; orientOnVelocity = true;
  blendStyle = "USER"; srcBlendFactor = "ONE"; dstBlendFactor = "ONE"; sortParticles = true; reverseOrder = 1;
};
