// The packages and files that indicate each framework or tool of this ecosystem.
import type { Technologies } from '../ecosystem.ts';

export const technologies: Technologies = {
  frameworks: {
    Gin: 'github.com/gin-gonic/gin',
    Echo: 'github.com/labstack/echo*',
    Fiber: 'github.com/gofiber/fiber*',
    chi: 'github.com/go-chi/chi*',
    Cobra: 'github.com/spf13/cobra',
    GORM: 'gorm.io/gorm',
    gRPC: 'google.golang.org/grpc',
  },
  databases: {
    PostgreSQL: 'github.com/jackc/pgx* github.com/lib/pq',
    MySQL: 'github.com/go-sql-driver/mysql',
    Redis: 'github.com/redis/go-redis*',
  },
  tools: {
    'Go modules': 'file:go.mod',
    testify: 'github.com/stretchr/testify',
    'golangci-lint': 'file:.golangci.*',
  },
};
