// The packages and files that indicate each framework or tool of this ecosystem.
import type { Technologies } from '../ecosystem.ts';

export const technologies: Technologies = {
  frameworks: {
    gRPC: 'io.grpc:*',
    'Spring Boot': 'org.springframework.boot*',
    Quarkus: 'io.quarkus*',
    Micronaut: 'io.micronaut*',
    Ktor: 'io.ktor*',
    Hibernate: 'org.hibernate*',
    Android: 'com.android.application com.android.library',
    Akka: 'com.typesafe.akka:*',
    Spark: 'org.apache.spark:*',
  },
  databases: { PostgreSQL: 'org.postgresql:*', Kafka: 'org.apache.kafka:*' },
  tools: {
    Maven: 'file:pom.xml',
    JUnit: 'junit:junit org.junit*',
    Mockito: 'org.mockito:*',
    ScalaTest: 'org.scalatest:*',
    Spotless: 'com.diffplug.spotless*',
  },
};
