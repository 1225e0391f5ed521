create index entity_by_type on entity (type_name, key);
