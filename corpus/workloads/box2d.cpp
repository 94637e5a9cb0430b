// Drops a ball or a box, some hinged in pairs, from each point of standard input into a bowl.
#include <box2d/box2d.h>

#include <cstdio>

int main() {
  b2World world({0, -10});
  b2BodyDef definition;
  const b2Vec2 corners[] = {{30, 40}, {20, 0}, {0, 0}, {-10, 40}};
  b2ChainShape bowl;
  bowl.CreateLoop(corners, 4);
  b2Body* ground = world.CreateBody(&definition);
  for (int i = 0; i < bowl.GetChildCount(); i++) {
    b2EdgeShape edge;
    bowl.GetChildEdge(&edge, i);
    edge.m_oneSided = false;
    ground->CreateFixture(&edge, 0);
  }
  definition.type = b2_dynamicBody;
  float x, y, size;
  for (int id; std::scanf("%d %f %f %f", &id, &x, &y, &size) == 4;) {
    definition.position.Set(20 * x, 2 + 20 * y);
    b2Body* body = world.CreateBody(&definition);
    b2CircleShape ball;
    ball.m_radius = size;
    b2PolygonShape box;
    box.SetAsBox(size, 0.4F);
    body->CreateFixture(id % 3 ? static_cast<b2Shape*>(&box) : &ball, 1);
    if (id % 10 != 9) continue;
    b2RevoluteJointDef hinge;
    hinge.Initialize(body, body->GetNext(), body->GetPosition());
    world.CreateJoint(&hinge);
  }
  for (int step = 0; step < 400; step++) world.Step(1 / 60.0F, 8, 3);
  for (b2Body* body = world.GetBodyList(); body; body = body->GetNext())
    std::printf("%.3f %.3f\n", body->GetPosition().x, body->GetPosition().y);
}
