import { createOrmConfig } from '@subsquid/typeorm-config'
import { DataSource } from 'typeorm'

// Makes the tables and indexes that a generated migration would.
void new DataSource({ ...createOrmConfig(), synchronize: true }).initialize().then((source) => source.destroy())
